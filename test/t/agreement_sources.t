#!/usr/bin/perl
# The same jobs give the same answers from a file, from its loaded table and from a plain table. So do
# a CSV file and the schedulers' own, where they tell the same. TEST_SEED chooses other jobs.
use strict;
use warnings;

use List::Util qw(pairs);
use Test::More;

use Fairshare::Rows    qw(differences faultless);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Test    qw(rows);

# A form's command line, and the parts that it takes beside the jobs.
my @of_the_past = (
    'report --period 2026-10'                => 'shares nodes resources',
    'report --period 2026-10 --by partition' => 'shares nodes resources',
    'history --period 30d --bucket 2days'    => 'shares nodes resources',
    'waits --period 2026-10'                 => 'shares',
);
my @of_the_present = (report => 'shares nodes resources', check => 'shares nodes resources');
my @of_accounts    = (
    @of_the_past, @of_the_present,
    'report --period all --by qos' => 'shares nodes resources',
    'budget'                       => 'shares grants',
);
my @all = (
    @of_accounts,
    'fit'                               => 'nodes',
    'queue'                             => 'shares nodes',
    'replay --cpus 32'                  => 'shares shares_table',
    'replay --remove-nodes c01,c02,g01' => 'shares nodes',
);

sub answers {
    my ($source, $site, $tree, @forms) = @_;
    my $provided = provide($source, $site, $tree);
    my %answers;
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema}";

    is($provided->{load}{status}, 0, "$source: it is loaded") or diag($provided->{load}{err}) if $provided->{load};
    $provided->{resources} = [ $site->{several} ? ('--resource', 'cpu,gpu,memory') : () ];

    # Shares narrow the policies that replay compares, so it takes their table only if it is named.
    $provided->{shares_table} = [qw(--shares-table shares)] if $tree ne 'none' && !$provided->{jobs};
    for (pairs @forms) {
        my ($form, $parts) = @{$_};
        $parts .= ' now' if $form ne 'report' || $tree eq 'dated';
        $answers{$form} = rows(split(q{ }, $form), arguments($provided, split q{ }, "zone $parts jobs"));
    }
    return \%answers;
}

sub agree {
    my ($got, $expected, $name) = @_;
    faultless([ differences($got->{$_}, $expected->{$_}) ], "$name: $_") for sort keys %{$got};
    return;
}

for my $setting ([ 'plain', 1 ], [ 'dated', 0 ], [ 'none', 0 ]) {
    my ($tree, $several) = @{$setting};
    my $site = random_site(seed => seed(), jobs => 120, several => $several, strays => $tree ne 'none');
    my $file = answers('CSV', $site, $tree, @all);

    agree(answers($_, $site, $tree, @all), $file, "tree $tree, $_") for 'loaded CSV', 'plain table';
}

# Slurm charges a user whom the tree lacks to the account, so there is none. Its tree has a root.
{
    my $site = random_site(seed => seed(), jobs => 120, several => 1);

    $site->{trees}{rooted} =
        [ { name => 'root', weight => 1 }, map { +{ %{$_}, parent => $_->{parent} || 'root' } } @{ $site->{trees}{plain} } ];
    my $file = answers('CSV', $site, 'rooted', @of_accounts);

    agree(answers('sacct',           $site, 'plain', @of_accounts), $file, 'sacct');

    # For the present, Slurm is asked only for its queue. So no job that has ended counts as "other".
    my $queue = { %{$site}, jobs => [ grep { !$_->{ended} } @{ $site->{jobs} } ] };
    my $of_site = { %{$file}, %{ answers('CSV', $queue, 'rooted', @of_the_present) } };
    agree(answers($_, $site, 'plain', @of_accounts), $of_site, $_) for 'snapshot', 'loaded snapshot';
}

# A log has only jobs that have ended, and names a user without the account.
{
    my $site = random_site(seed => seed(), jobs => 120, several => 1);

    $site->{jobs} = [ grep { $_->{ended} } @{ $site->{jobs} } ];
    my $file = answers('CSV', $site, 'plain', @of_the_past);

    $_->{name} =~ s{.*/}{} for map { @{$_} } $site->{trees}{plain}, values %{$file};
    agree(answers('PBS log', $site, 'plain', @of_the_past), $file, 'PBS log');
}

my $row = { name => 'a', used => 0 };
ok(scalar differences([ +{ %{$row}, used => 1e-6 } ], [$row]), 'another figure is found');
ok(scalar differences([ +{ %{$row}, used => q{} } ],  [$row]), 'one that is unknown is not 0');
ok(scalar differences([ { name => 'a' } ],            [$row]), 'a missing column is found');
ok(scalar differences([ $row, $row ],                 [$row]), 'a further row is found');
ok(scalar differences([],                             []),     'no rows prove nothing');

done_testing();
