#!/usr/bin/perl
# The queue of a real Slurm 26.05 before its schedulers ran, against what they then did.
use strict;
use warnings;

use File::Basename qw(basename);
use Test::More;

use Fairshare::Test qw(csv_rows output read_file rows scratch sql write_file);

my $site     = "$ENV{DATA_DIR}/slurm-26/queue";
my @expected = @{ csv_rows(read_file("$site/expected.csv")) };
my @waiting  = grep { $_->{starts} eq 'false' } @expected;

# Ours for each of Slurm's reasons.
my @reasons = (
    [ qr/^JobHeld/,                             'held' ],
    [ qr/^Dependency/,                          'dependency' ],
    [ qr/^Licenses$/,                           'licence' ],
    [ qr/^(?:Assoc|QOS).*Limit$/,               'limit' ],
    [ qr/^(?:Resources|Priority)$/,             'resources', 'priority' ],
    [ qr/^ReqNodeNotAvail, Reserved for maint/, 'reservation' ],
);

# Slurm also says this of a job that only lacks room, while a maintenance is ahead.
sub reasons_for {
    my ($job) = @_;
    if ($job->{slurm_reason} =~ /May be reserved/) {
        return $job->{case} =~ /^reservation/ ? 'reservation' : qw(resources priority);
    }
    return map { @{$_}[ 1 .. $#{$_} ] } grep { $job->{slurm_reason} =~ $_->[0] } @reasons;
}

sub by_id {
    my ($rows) = @_;
    return { map { $_->{job_id} => $_ } @{$rows} };
}

sub agree {
    my ($what, $least, $jobs, $agrees) = @_;
    my @others = grep { !$agrees->($_) } @{$jobs};
    my $count  = @{$jobs} - @others;
    cmp_ok($count, '>=', $least * @{$jobs}, "$what: $count of " . @{$jobs});
    note("job $_->{job_id} differs: $_->{case}") for @others;
    return;
}

sub check {
    my ($how, $ours, $after) = @_;
    my $same = sub {
        my ($column, $slurms) = @_;
        return sub { $ours->{ $_[0]{job_id} }{$column} eq $_[0]{$slurms} };
    };
    is_deeply([ sort keys %{$ours} ], [ sort map { $_->{job_id} } @expected ], "$how: the jobs");
    agree("$how: priorities", 1,    \@expected, $same->(qw(priority priority)));
    agree("$how: starts",     0.95, \@expected, $same->(qw(starts_now starts)));
    agree("$how: reasons", 0.9, \@waiting, sub { my ($job) = @_; scalar grep { $_ eq $ours->{ $job->{job_id} }{reason} } reasons_for($job) });
    agree("$how: victims", 1, \@expected, sub { my $row = $ours->{ $_[0]{job_id} }; ($row->{starts_now} eq 'true' ? $row->{preempts} : q{}) eq $_[0]{preempts} });
    is(scalar keys %{$after}, @waiting + 2, "$how: afterwards the rest wait, and the two victims");
    is_deeply([ grep { $after->{$_}{starts_now} eq 'true' } sort keys %{$after} ], [], "$how: and none of them starts");
    return;
}

sub from_sql {
    my ($folder) = @_;
    output('load', '--site', $folder);
    return by_id(csv_rows(sql('COPY (SELECT job_id, priority, starts_now::text, reason, preempts FROM fairshare_queue()) TO STDOUT (FORMAT csv, HEADER)') . "\n"));
}

is(scalar @expected, 51, 'the cases');
check('the command', map { by_id(rows('queue', '--site', $_)) } $site, "$site/after");
check('SQL after load', map { from_sql($_) } $site, "$site/after");

# Slurm's own priorities hold where ours differ, but not under another tree of shares, such as the same one from a file.
my $alone = by_id(rows('queue', '--site', $site, '--shares', "$site/assoc.psv"));
agree('our terms alone: priorities', 1, [ grep { $_->{case} !~ /^(?:set-priority|site-factor)$/ } @expected ], sub { $alone->{ $_[0]{job_id} }{priority} == $_[0]{priority} });

# So do its reasons.
mkdir scratch('after') or BAIL_OUT("cannot make a folder: $!");
for my $file (map { basename($_) } glob "$site/after/*") {
    my $text = read_file("$site/after/$file");
    $text =~ s{ Reason=(?!JobHeld|Dependency|BeginTime)\S+}{ Reason=None}g if $file eq 'scontrol-jobs-detail.txt';
    $text =~ s{[|](?:Licenses|Resources|ReqNodeNotAvail[^|]*|(?:Assoc|QOS)\w+Limit)[|]}{|None|}g if $file eq 'sacct.psv';
    write_file("after/$file", split /\n/, $text);
}
$alone = by_id(rows('queue', '--site', scratch('after')));
is_deeply([ grep { $alone->{$_}{starts_now} eq 'true' } sort keys %{$alone} ], [], "without Slurm's reasons, no job starts afterwards either");

done_testing();
