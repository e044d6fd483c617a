#!/usr/bin/perl
# Every form of every subcommand, with every source, tree, format and kind of input. No run may die
# of a signal, show a raw SQL error, refuse what it could answer, or succeed with nothing to show.
#
#   TEST_WIDTH  how many dimensions meet in all their combinations: 1 by default, 2 with TEST_WIDE, and 6 for every case
#   TEST_SEED   for the jobs, and for the choice of cases
#   TEST_ONLY   a pattern for the names of the cases to run
use strict;
use warnings;

use File::Path qw(remove_tree);
use JSON::PP   qw(decode_json);
use List::Util qw(any first pairkeys pairmap);
use Test::More;

use Fairshare::Covering  qw(covering product);
use Fairshare::RawErrors qw(raw_errors);
use Fairshare::Site      qw(odd_jobs random_site seed);
use Fairshare::Sources   qw(arguments provide sources);
use Fairshare::Test      qw(csv_rows fairshare read_file run scratch);

my $pages = scratch('pages');

# A form's command line, and its traits. JOB is a job's id, and SHARE a share that has jobs.
#
#   counts     takes --resource          nodes, grants, prices   is given them
#   queue      is of jobs that wait      past            is of jobs that have ended
#   finds      may find no row           silent          then prints nothing, and else exits 1
#   pageless   has no HTML               text, split     has only text, or only pages in a folder
#   usage      needs sshare's usage      treeless        takes no shares
#   present    needs no --now, but for a page or a dated tree
my @forms = (
    'report'                                  => 'counts nodes present',
    'report --period 2026-10'                 => 'counts nodes',
    'report --period all'                     => 'counts',
    'report --by partition'                   => 'counts nodes present',
    'report --period 2026-10 --by qos'        => 'counts',
    'report --period 2026-10-17..2026-11-01 --compare previous' => 'counts nodes',
    'report --under SHARE'                    => 'counts present',
    'report --period 30d --under SHARE'       => 'counts nodes',
    'report --split 1'                        => 'counts split',
    'report --period 2026-10 --split 1'       => 'counts split nodes grants',
    'report --period 2026-10 --utilization'   => 'counts nodes pageless treeless',
    'history'                                 => 'counts nodes',
    'history --period 2026-10 --by partition' => 'counts',
    'history --split 1'                       => 'counts split',
    'check'                                   => 'counts nodes queue finds silent',
    'check --by partition --under SHARE'      => 'counts queue finds silent',
    'waits'                                   => q{},
    'waits --by partition --under SHARE'      => q{},
    'waits --by size'                         => q{},
    'waits --bucket month'                    => q{},
    'waits --period 2026-10 --split 1'        => 'split',
    'efficiency'                              => q{},
    'efficiency --by partition --under SHARE' => 'counts finds',
    'efficiency --period 2026-10 --split 1'   => 'split',
    'efficiency --worst 3'                    => 'finds',
    'budget'                                  => 'counts grants',
    'budget --before 90d'                     => 'counts grants finds silent',
    'budget --split 1'                        => 'counts grants split',
    'invoice'                                 => 'prices',
    'invoice --period 2026-10 --under SHARE'  => 'counts prices finds',
    'invoice --period 2026-10 --split 1'      => 'counts prices split',
    'fit'                                     => 'nodes queue pageless treeless',
    'fit --stranded'                          => 'nodes queue finds pageless treeless',
    'queue'                                   => 'nodes queue',
    'queue --under SHARE'                     => 'nodes queue finds',
    'queue --forecast off'                    => 'nodes queue',
    'queue --backtest'                        => 'nodes past pageless',
    'why JOB'                                 => 'nodes text',
    'why JOB --forecast off'                  => 'nodes text',
    'why SHARE'                               => 'nodes text finds',
    'why ada --versus dora'                   => 'usage text',
    'replay --cpus 48'                        => 'past',
    'replay --add-nodes 1:c01'                => 'nodes past',
    'replay --by partition'                   => 'nodes past',
    'tune --cpus 48 --target SHARE=10'        => 'past pageless',
);
my %traits = pairmap { $a => { map { $_ => 1 } split q{ }, $b } } @forms;

# What becomes of a site's jobs in each kind of input.
my %inputs = (
    clean   => sub { @_ },
    empty   => sub { () },
    waiting => \&waiting_jobs,
    dirty   => sub { return @_, odd_jobs(@_) },
    broken  => sub { return @_, +{ %{ $_[0] }, id => 900, ended => $_[0]{started} - 60 } },
);

sub waiting_jobs {
    my @jobs = @_;
    return grep { !$_->{started} } @jobs;
}

sub has {
    my ($case, $trait) = @_;
    return $traits{ $case->{form} }{$trait} // 0;
}

sub lacks_jobs {
    my ($case) = @_;
    return $case->{input} eq 'empty' || $case->{input} eq 'waiting' && $case->{source} eq 'PBS log';
}

# What a refusal may say, where the case really cannot be answered.
sub excuses {
    my ($case)    = @_;
    my $form      = $case->{form};
    my $is_log    = $case->{source} eq 'PBS log';
    my $has_usage = $case->{tree} eq 'plain' && $case->{source} =~ /^(?:sacct|snapshot)$/
        || $case->{source} eq 'Slurm' && $case->{tree} ne 'dated';
    my $is_faulty = $case->{input} eq 'broken' && $case->{source} =~ /CSV|table/;
    my $no_past   = $case->{input}                                =~ /^(?:empty|waiting)$/;
    my $no_shares = lacks_jobs($case) && $case->{tree} eq 'none' && $case->{source} ne 'Slurm';

    return map { $_->[0] ? $_->[1] : () } (
        [ $is_faulty, qr/a run ends at .* before its start/ ],
        [ $is_log                    && $case->{input} eq 'empty', qr/the file is empty/ ],
        [ $is_log                    && has($case, 'queue'), qr/is a log of jobs that have ended/ ],
        [ $is_log                    && index($form, 'qos') >= 0, qr/has no column "qos"/ ],
        [ has($case, 'usage')        && !$has_usage, qr/shares (?:with|and) their past usage/ ],
        [ has($case, 'past')         && $no_past,    qr/no finished job|no job was submitted and started/ ],
        [ index($form, 'JOB') >= 0   && lacks_jobs($case), qr/there is no job/ ],
        [ index($form, 'SHARE') >= 0 && $no_shares, qr/not a share of the tree|there is no share/ ],
        [ has($case, 'split')        && $no_shares, qr/no share is at depth/ ],
    );
}

sub has_format {
    my ($case) = @_;
    return $case->{format} eq 'text' if has($case, 'text');
    return $case->{format} eq 'html' if has($case, 'split');
    return $case->{format} ne 'html' || !has($case, 'pageless');
}

my %site_with = map { $_ => random_site(seed => seed(), jobs => 70, several => $_ eq 'several') } qw(one several);

sub site_of {
    my ($case) = @_;
    my $site   = $site_with{ $case->{resources} };
    my $job    = first { $case->{source} eq 'PBS log' ? $_->{ended} : $_->{reason} eq 'Priority' } @{ $site->{jobs} };

    return { %{$site}, job => $job, jobs => [ $inputs{ $case->{input} }->(@{ $site->{jobs} }) ] };
}

sub command_line {
    my ($case, $site, $provided) = @_;
    my $is_log = $case->{source} eq 'PBS log';
    my ($id, $account, $user) = @{ $site->{job} }{qw(id account user)};
    my $share       = $case->{tree} ne 'none' ? $account : $is_log ? $user : "$account/$user";
    my $is_timeless = has($case, 'present') && $case->{tree} ne 'dated' && $case->{format} ne 'html';
    my @parts = ($is_timeless ? () : 'now', has($case, 'treeless') ? () : 'shares', grep { has($case, $_) } qw(nodes grants prices));

    $id .= '.head' if $is_log;
    return (map { s/JOB/$id/r =~ s/SHARE/$share/r } split q{ }, $case->{form}),
        arguments($provided, 'zone', @parts, 'jobs'),
        has($case, 'counts') && $site->{several} ? ('--resource', 'cpu,gpu,memory') : (),
        has($case, 'split') ? ('--output', $pages) : has($case, 'text') ? () : ('--format', $case->{format});
}

# Whether an answer has any figure or row. Each dies of what is not in its format.
my %has_content = (
    text       => sub { $_[0] =~ /^-+[+]/m ? $_[0] =~ /^-+[+].*\n.*\d/m : $_[0] =~ /\d/ },
    csv        => sub { @{ csv_rows($_[0]) } > 0 },
    json       => sub { @{ decode_json($_[0]) } > 0 },
    prometheus => sub { $_[0] =~ /^fairshare_(?!data_age)/m },
    html       => sub { $_[0] =~ m{</html>\s*\z} or die "the page is cut short\n"; $_[0] =~ /<table/ },
);

# An answer without a row must be a finding, or else say why it has none.
sub emptiness {
    my ($case, $result) = @_;
    my @shown = has($case, 'split') ? map { read_file($_) } grep { !/index[.]html$/ } glob "$pages/*" : $result->{out};
    my $found = any { /\S/ } @shown;

    return                                  if !$found && has($case, 'silent') && $result->{status} == 0;
    return 'it succeeds, and shows nothing' if !$found;
    return                                  if any { $has_content{ $case->{format} }->($_) } @shown;
    return if $result->{status} == 0 && (has($case, 'finds') || has($case, 'queue') && lacks_jobs($case));
    return 'it succeeds without a row' if $case->{input} ne 'waiting' && !lacks_jobs($case);
    return                             if $result->{err} =~ /warning/ || any { /\b(?:no|0) job|\bno grant|nothing/i } @shown;
    return 'it succeeds without a row, and does not say why';
}

sub fault_of {
    my ($case, $result) = @_;
    my @raw = raw_errors($result->{err});

    return "it dies of signal $result->{signal}" if $result->{signal};
    return "it shows a raw error: @raw"          if @raw;
    return                              if $result->{status} == 2 && any { $result->{err} =~ /error: .*$_/ } excuses($case);
    return "it exits $result->{status}" if $result->{status} > has($case, 'silent');
    return;
}

sub try_case {
    my ($case, $name, $site, $provided) = @_;
    my @command = command_line($case, $site, $provided);
    local $ENV{PATH}      = $provided->{path};
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema} -c log_error_verbosity=verbose";

    remove_tree($pages);
    my $failed_load = $provided->{load} && ($provided->{load}{status} || $provided->{load}{signal});
    my $result      = $failed_load ? $provided->{load} : fairshare(@command);
    my $fault       = fault_of($case, $result);

    $fault //= eval { emptiness($case, $result) } // ($@ || undef) if $result->{status} < 2;
    return ok(!defined $fault, $name) || diag("$fault\nfairshare ", $failed_load ? 'load' : "@command", "\n$result->{err}");
}

sub raw_errors_of {
    my ($query) = @_;
    local $ENV{PGOPTIONS} = '-c log_error_verbosity=verbose';
    return [ raw_errors(run('psql', '-Xc', $query)->{err}) ];
}

is_deeply(raw_errors_of('SELECT 1 / 0'),                         ['division by zero'], "an error of the server's is raw");
is_deeply(raw_errors_of("SELECT share_tree_agg('a', NULL, -1)"), [],                   'one of ours is not');

my @setting = qw(source tree resources input);
my @all     = grep { has_format($_) } product(
    form      => [ pairkeys @forms ],
    source    => [ sources() ],
    tree      => [qw(none plain dated)],
    resources => [qw(one several)],
    format    => [qw(text csv json html prometheus)],
    input     => [ sort keys %inputs ],
);

# A refusal tries little, so values meet in a case that has an answer wherever they can.
my (@answered, @refused, %excuses_of, %cases_in);
for my $case (@all) {
    my $count = $excuses_of{"@{$case}{qw(form source tree input)}"} //= () = excuses($case);
    push @{ $count ? \@refused : \@answered }, $case;
}
srand seed();
for my $case (covering($ENV{TEST_WIDTH} // ($ENV{TEST_WIDE} ? 2 : 1), \@answered, \@refused)) {
    my $name = join ', ', $case->{form}, $case->{format}, map { "$_ $case->{$_}" } @setting;
    $cases_in{"@{$case}{@setting}"}{$name} = $case if $name =~ ($ENV{TEST_ONLY} // q{.});
}

for my $cases (@cases_in{ sort keys %cases_in }) {
    my ($any)    = values %{$cases};
    my $site     = site_of($any);
    my $provided = provide($any->{source}, $site, $any->{tree});

    try_case($cases->{$_}, $_, $site, $provided) for sort keys %{$cases};
}

done_testing();
