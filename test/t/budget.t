#!/usr/bin/perl
# budget: grants that have not begun, sums of grants, missing jobs, and Slurm's own way to count.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Clock qw(epoch);
use Fairshare::Test  qw(fairshare output rows column near refuses scratch sql write_file read_file);
use Test::More;

my $DAY = 86_400;

sub row_of {
    my ($name, @arguments) = @_;
    my ($row) = grep { $_->{name} eq $name } @{ rows('budget', @arguments) };
    return $row;
}

subtest 'a grant that has not begun is shown, unused' => sub {
    my @jobs = ('--jobs', write_file('runs.csv', 'share,amount,started,ended', 'a,4,2026-12-01 00:00,2026-12-01 10:00'));
    for my $case (
        ['2099-01-01,2099-12-31', '2026-12-31'],
        ['2026-12-31,',           '2026-12-31'],
        ['2026-12-01 05:00,',     '2026-12-01 05:00'],
        [',',                     '2026-11-30'],
        [',',                     '2026-12-01'],
        [',2027-01-01',           '2026-11-30'],
        )
    {
        my ($dates, $now) = @{$case};
        my @given = (@jobs, '--grants', write_file('grant.csv', 'share,amount,from,to', "a,100,$dates"), '--now', $now);
        is_deeply([@{ row_of('a', @given) }{qw(granted used remaining)}], [100, 0, 100], "$dates at $now");
        is(fairshare('budget', @given, '--before', '1d')->{status}, 0, '... without an alert');
        like(output('budget', @given, '--format', 'html'), qr/0 of 100/, '... and on the page');
    }
};

subtest 'a sum of grants is set against their own use' => sub {
    my @given = (
        '--shares', write_file('tree.csv',   'name,parent,weight',   'fac,,1', 'p1,fac,1', 'p2,fac,1'),
        '--grants', write_file('grants.csv', 'share,amount,from,to', 'p1,100,2026-11-01,2027-10-31'),
        '--jobs',
        write_file(
            'jobs.csv', 'share,amount,started,ended',
            map { "$_,2026-11-01 00:00,2026-11-01 10:00" } 'p1,1', 'p2,100', 'fac,5'
        ),
        '--now', '2026-11-02'
    );
    is_deeply([@{ row_of('fac', @given) }{qw(granted used remaining own other)}], [100, 10, 90, 'f', 1050], 'CSV');
    is(row_of('p1', @given)->{other}, q{}, 'a grant of its own has no other use');
    like(output('budget', @given), qr/other use.*^ fac .* 10\.0 .* 1050$/ms, 'text');
    like(output('budget', @given, '--format', 'json'), qr/"name":"fac".*"used":10,.*"other":1050/, 'JSON');

    my $metrics = output('budget', @given, '--format', 'prometheus');
    like($metrics, qr/^fairshare_budget_used_ratio\{share="fac".*\} 0\.1$/m, 'Prometheus has its ratio');
    like($metrics, qr/^fairshare_budget_other\{share="fac".*\} 1050$/m,      '... and the other use');
    is(fairshare('budget', @given, '--before', '1d')->{status}, 0, 'no alert');

    my $page = output('budget', @given, '--format', 'html');
    like($page, qr/No grant is used up/,  'nor on the page');
    like($page, qr/fac also used 1,050 /, '... which shows the other use apart');
    unlike(output('budget', @given, '--format', 'html', '--under', 'p1'), qr/1,050/, '... but not to a project');
};

subtest 'each grant pays for what was used below it at the time' => sub {
    my @tree = ('top,,1,,', 'a,top,1,,', 'b,top,1,,', 'out,,1,,', 'x,a,1,,2026-01-02 00:00', 'x,b,1,2026-01-02 00:00,2026-01-04 00:00');
    my @given = (
        '--shares', write_file('moving.csv', 'name,parent,weight,valid_from,valid_to', @tree, 'x,out,1,2026-01-04 00:00,'),
        '--jobs',   write_file('x.csv', 'share,amount,started,ended', 'x,1,2026-01-01,2026-01-08'),
        '--now',    '2026-01-08', '--grants'
    );
    my %used = (top => 72, a => 24, b => 48, out => 96, x => 168);
    for my $granted ([qw(top a b out x)], [qw(top x)], [qw(a out x)], [qw(top a b out)]) {
        my $rows = rows('budget', @given, write_file('moved.csv', 'share,amount', map { "$_,1000" } @{$granted}));
        is_deeply([@{ column($rows, 'used') }{ @{$granted} }], [@used{ @{$granted} }], "grants of @{$granted}");
        is(scalar(grep { length $_->{other} && $_->{other} < 0 } @{$rows}), 0, '... and no other use is negative');
    }
};

subtest 'a grant does not pay for what a share used before it joined' => sub {
    my @given = (
        '--shares', write_file('joining.csv', 'name,parent,weight,valid_from', 'lab,,1,', 'x,lab,1,2026-01-03 00:00'),
        '--jobs',   write_file('early.csv',   'share,amount,started,ended', 'x,1,2026-01-01,2026-01-08'),
        '--grants', write_file('two.csv',     'share,amount', 'lab,100', 'x,100'),
        '--now',    '2026-01-08', '--timezone', 'UTC'
    );
    my $rows = rows('budget', @given);
    is_deeply(column($rows, 'used'),     { lab => 5 * 24, x => 7 * 24 }, 'but its own does');
    is_deeply(column($rows, 'runs_out'), { lab => '2026-01-07 04:00:00+00', x => '2026-01-05 04:00:00+00' },
        'each is used up 100 hours after it began to pay');
};

# Share n has one cpu and two GPUs for 20 minutes, from n times 1,001 seconds on.
subtest 'each of many grants is used up at its own second' => sub {
    my $start  = 1_767_225_600;
    my @shares = 1 .. 1500;
    my @runs   = map { join q{,}, "s$_", 1, 2, $start + 1001 * $_, $start + 1001 * $_ + 1200 } @shares;
    my $rows   = rows(
        'budget', '--now', '2026-12-01', '--timezone', 'UTC',
        '--jobs',   write_file('many.csv',  'share,cpus,gpus,started,ended', @runs),
        '--grants', write_file('small.csv', 'share,amount,resource', map { ("s$_,0.25,cpu", "s$_,0.25,gpu") } @shares)
    );
    is_deeply(
        { map { ("$_->{name} $_->{resource}" => epoch($_->{runs_out}) - $start) } @{$rows} },
        { map { ("s$_ cpu" => 1001 * $_ + 900, "s$_ gpu" => 1001 * $_ + 450) } @shares },
        'after 15 minutes, and half of that'
    );
};

# A snapshot at the start of 15 April. One job has had 8 cpus since the start of March.
sub site {
    my @given = @_;
    my %site = (half_life => '00:00:00', reset => 'NONE', factor => 1, hours => 10_000, since => 0, @given);
    my $now = 1_776_211_200;
    write_file('site/time.txt',   $now);
    write_file('site/window.txt', "$site{since} $now");
    write_file('site/qos.psv',    'Name|Priority|UsageFactor', 'normal|0|1.000000', "high|0|$site{factor}");
    write_file('site/sshare.psv', 'Account|User|RawShares|GrpTRESMins', 'root|||', ' lab||1|cpu=' . 60 * $site{hours}, '  lab|ann|1|');
    write_file('site/scontrol-config.txt', 'PrivateData = none', "PriorityDecayHalfLife = $site{half_life}",
        "PriorityUsageResetPeriod = $site{reset}");
    write_file('site/sacct.psv', 'JobID|User|Account|QOS|State|Start|End|Elapsed|AllocCPUS',
        join q{|}, qw(1 ann lab high COMPLETED), $now - 45 * $DAY, $now, '45-00:00:00', 8);
    return ('--site', scratch('site'), '--timezone', 'UTC');
}

subtest 'GrpTRESMins is counted as Slurm counts it' => sub {
    near(row_of('lab', site())->{used},                8 * 24 * 45,     'as it is');
    near(row_of('lab', site(factor => 0.5))->{used}, 8 * 24 * 45 / 2, 'times the UsageFactor');

    # Steady use tends to this many core-hours, and halves the distance each week.
    my $level    = 8 * 24 * 7 / log 2;
    my @decaying = (half_life => '7-00:00:00');
    my $row      = row_of('lab', site(@decaying, hours => 2000));
    near($row->{used}, $level * (1 - 2**(-45 / 7)), 'decayed');
    is($row->{runs_out}, q{}, 'a limit above that level is never reached');
    near(row_of('root', site(@decaying))->{other}, 0, 'what has decayed is no other use');

    $row = row_of('lab', site(@decaying, reset => 'MONTHLY', hours => 1697));
    near($row->{used}, $level * 3 / 4, 'decayed since the last reset');
    near(row_of('lab', site(@decaying), '--period', '2026-04-01..2026-04-08')->{used}, $level / 4, 'and only within its dates');
    like($row->{runs_out}, qr/^2026-04-22 00:/, 'seven eighths of the level are reached a week later');
    is(output('budget', site(@decaying, hours => 100), '--before', '1d'),
        "lab used up its grant of 100 core-hours, and has used 1916.47.\n", 'an alert has no date that is not known');
};

subtest "a site's limits hold for shares and jobs from elsewhere" => sub {
    my @site = site(half_life => '7-00:00:00', factor => 0.5, hours => 2000);
    my $used = 0.5 * 8 * 24 * 7 / log(2) * (1 - 2**(-45 / 7));
    my $tree = write_file('other.csv', 'name,parent,weight', 'all,,1', 'lab,all,1');

    sql(q{CREATE TABLE runs AS SELECT 'lab' AS share, 'high' AS qos, 8 AS cpus, timestamptz '2026-03-01Z' AS started,
                                      timestamptz '2026-04-15Z' AS ended});
    near(row_of('all', @site, '--shares',     $tree)->{used},  $used, 'another tree');
    near(row_of('lab', @site, '--jobs-table', 'runs')->{used}, $used, 'a table of jobs');
};

subtest 'what is left is not known without all the jobs' => sub {
    my @late = (since => 1_776_211_200 - 45 * $DAY, reset => 'YEARLY');
    my $row  = row_of('lab', site(@late, hours => 1e6));
    is_deeply([@{$row}{qw(used remaining runs_out)}], [8640, q{}, q{}], 'CSV');
    like(output('budget', site(@late, hours => 1e6)), qr/^ +lab .* not known/m, 'text');
    like(output('budget', site(@late, hours => 1e6), '--format', 'html'), qr/It is not known what is left of 1 grant/, 'the page');
    is(output('budget', site(@late, hours => 8832), '--before', '2d'),
        "lab has used at least 8640 of its 8832 core-hours, and will run out by 2026-04-16.\n\n"
            . "Note: the jobs do not cover the time of the grants: they are known only from 2026-03-01 00:00:00+00\n", 'the known jobs still raise an alert');
    like(output('budget', site(@late, hours => 1e6)), qr/jobs are missing, so more may be used/, 'the caption says why');

    $row = row_of('lab', site(hours => 1e6), '--now', '2026-05-01');
    is_deeply([@{$row}{qw(used remaining rate)}], [8640, q{}, q{}], 'nor after the end of a snapshot');

    my $grants = write_file('dated.csv', 'share,amount,from,to', 'lab,1000,2026-04-01,2026-04-02', 'root,5,2026-06-01,');
    is_deeply(
        column(rows('budget', site(@late), '--now', '2026-05-01', '--grants', $grants), 'remaining'),
        { lab => 1000 - 8 * 48, root => 5 },
        'but it is of a grant that lies within it, or has not begun'
    );
};

subtest 'missing jobs give no all-clear' => sub {
    my @state = ('--before', '2d', '--state', scratch('state'));
    my @late  = (since => 1_776_211_200 - 45 * $DAY, reset => 'YEARLY');
    my $both  = sub { ('--grants', write_file('both.csv', 'share,amount', "lab,$_[0]", "lab/ann,$_[1]")) };
    is(fairshare('budget', site(@late, hours => 1e6), @state)->{status}, 0, 'nor an alert');
    is(fairshare('budget', site(), $both->(100, 100), @state)->{status}, 1, 'two grants are used up');

    my $result = fairshare('budget', site(@late), $both->(1e6, 100), @state);
    my $kept   = read_file(scratch('state'));
    is(scalar(() = $kept =~ /^lab/mg), 2, 'both alerts are kept');
    is_deeply([@{$result}{qw(status out)}], [1, q{}], 'that one is no longer known to be is no news');
    refuses(['budget', site(@late), $both->(1e6, 1e6), @state], qr/are missing, so the alerts .* are kept/, 'of neither is it known');
    is(read_file(scratch('state')), $kept, '... and the state stays');
    is(output('budget', site(), $both->(1e6, 1e6), @state), "No grant runs out by then any more.\n", 'all the jobs give it');
};

done_testing;
