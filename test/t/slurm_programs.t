#!/usr/bin/perl
# --slurm, --site and snapshot, with mocks of Slurm's programs. test/slurm/ tries them on a real Slurm.
use strict;
use warnings;

use File::Basename qw(dirname);
use List::Util     qw(sum);
use POSIX          qw(strftime);
use Test::More;

use Fairshare::Command qw(messages printed seen told);
use Fairshare::Folders qw(copy_folder files_in mock_slurm);
use Fairshare::Server  qw(eventually);
use Fairshare::Test    qw(finish output read_file refuses run scratch sql start warns write_bytes write_file);

my $DAY       = 86_400;
my $site      = 'test/data/slurm-site';
my @site      = ('--site', $site);
my $mocks     = mock_slurm('mocks', $site);
my ($program) = grep { -x } map { "$_/fairshare" } split /:/, $ENV{PATH};
local $ENV{PATH} = "$mocks:$ENV{PATH}";
local $ENV{TZ}   = 'UTC';

# What a command runs for data, without the lists of fields.
sub calls {
    my @command = @_;

    write_file('mocks/calls');
    run(@command);
    my @calls = grep { !/ show config$/ } split /\n/, read_file("$mocks/calls");
    return [ map { s/ --local --noconvert -o \S* --delimiter=\S*//r =~ s/ format=\S*//r } @calls ];
}

# The times between which sacct is asked for jobs.
sub window {
    my @arguments = @_;
    return join q{ }, map { /^sacct -aXDP -S (.*) -E (.*)/ } @{ calls('fairshare', @arguments) };
}

# The mock runs this script in the file's place, which is its $1, until all is mended.
sub instead {
    my ($file, @script) = @_;
    return write_file("mocks/$file.sh", @script);
}

sub mend { return unlink glob "$mocks/*.sh" }

# What is executing and queued in all, and the messages.
sub totals {
    my @options = @_;
    return join "\n", @{ seen('executing,queued', qw(report --depth 1), @options) };
}

# Its jobs hold 96 cpus, and the 415 that wait include those of held jobs.
subtest "the present is the controller's" => sub {
    my @present = ('sshare -a -l -m -P', 'scontrol -o show nodes', 'scontrol --local -o -d show jobs');

    is(sum(read_file("$site/scontrol-nodes.txt") =~ /CPUAlloc=(\d+)/g), 96,       'the nodes have 96 cpus in use');
    is(totals('--slurm'),                                               '96,415', '--slurm counts those');
    is(totals(@site),                                                   '96,415', 'so does --site');
    is_deeply(calls('fairshare', $_, '--slurm'),               \@present,            "$_ asks for the tree, the nodes and the queue") for qw(report check);
    is_deeply(calls(qw(fairshare report --slurm --capacity 1)), [ @present[ 0, 2 ] ], 'a capacity needs no nodes');
    is_deeply(calls(qw(fairshare history), @site),              [],                   '--site runs nothing');
    delete local $ENV{PGDATABASE};
    is(totals('--slurm'), '96,415', '--slurm needs no database');
};

subtest "a snapshot gives what its files do, and its time is the present" => sub {
    my @taken = qw(--now 2026-12-25T16:32:10Z);
    my @parts = ('--shares', "$site/sshare.psv", qw(--capacity 264));
    my ($queue, $past) = map { "$site/$_" } qw(scontrol-jobs-detail.txt sacct.psv);

    for my $case ([ ['report'], $queue ], [ ['check'], $queue, @taken ], [ [qw(report --period today)], $past, @taken ], [ [ 'history', '--bucket', '1 minute' ], $past, @taken ]) {
        my ($line, @jobs) = @{$case};
        my $answer = output(@{$line}, qw(--format csv), @site);

        is($answer, output(@{$line}, qw(--format csv), @parts, '--jobs', @jobs), "in @{$line}");
        like($answer, qr/\n./, '... which has rows');
    }
    my @replay = ('replay', '--policies', 'easy,easy++');
    is(output(@replay, @site), output(@replay, '--shares', "$site/sshare.psv", '--jobs', $past, qw(--cpus 264)), "replay is on the nodes' 264 cpus");

    my @short = ('jobs', qw(replay --policies easy --site), copy_folder('short', $site));
    my $two   = write_file('short/sacct.psv', 'JobID|User|Account|State|Submit|Start|End|AllocCPUS',
        '1|arlo|astro|COMPLETED|2026-11-30T23:00:00|2026-12-01T01:00:00|2026-12-01T02:00:00|2',
        '2|arlo|astro|COMPLETED|2026-12-01T00:00:00|2026-12-01T01:00:00|2026-12-01T02:00:00|2');
    is_deeply([ seen(@short), seen(@short, qw(--period 2026-12)) ], [ [2], [1] ], 'it takes the jobs that were submitted in the period');
    is_deeply(seen(@short, qw(--period 2026-12 --jobs), $two),      [1],          '... of a file too');

    output(qw(load --slurm --period 2026-12));
    output('load', @site);
    is(sql('SELECT count(*) FROM jobs'), (read_file($past) =~ tr/\n//) - 1, 'load stores each job once');

    my ($of_site, $of_files) = map { output(qw(report --format html --period today), @taken, @{$_}) =~ s/^(?:Made at|Past pledges are parts of today).*\n//mgr }
        \@site, [ @parts, '--jobs', $past, $queue ];
    is($of_site, $of_files, 'a page has the period and the present, and each job once');
    local $ENV{PGTZ} = 'Europe/Berlin';
    warns([ qw(report --period today), @site ], '60 minutes off its time.txt', 'a wrong zone is noticed');
};

subtest 'sacct is asked for the period in UTC' => sub {
    my @report = qw(report --slurm --period);

    is(window(@report, qw(last-month --now 2026-12-05)),                      '2026-11-01T00:00:00 2026-12-01T00:00:00', 'for a month');
    is(window(qw(history --slurm --period 2026-10 --timezone Europe/Berlin)), '2026-09-30T22:00:00 2026-10-31T23:00:00', '... in which the clocks change');
    {
        delete local $ENV{PGDATABASE};
        local $ENV{TZ} = 'Asia/Tokyo';
        is(window(@report, '2026-11'), '2026-10-31T15:00:00 2026-11-30T15:00:00', "... of this machine's zone");
    }
    is(window(@report, qw(1d --now), '2026-11-05 10:00:00.5'), '2026-11-04T00:00:00 2026-11-05T10:00:01', 'for the whole of a last second');
    like(window(@report, 'all'), qr/^1970-01-01T00:00:01 /, 'for all time, which 0 would not mean');

    # Midnight may pass meanwhile.
    my $earliest = sub { strftime('%FT00:00:00', gmtime time - 30 * $DAY) };
    for my $subcommand (qw(history replay load)) {
        my ($before, $window, $after) = ($earliest->(), window($subcommand, '--slurm'), $earliest->());
        like($window, qr/^(?:$before|$after) /, "for 30 days, by $subcommand");
        is(window($subcommand, qw(--slurm --period 2026-11-02)), '2026-11-02T00:00:00 2026-11-03T00:00:00', '... or for its --period');
    }
    is(totals(qw(--slurm --period 2020-01)), '0,0', 'so an idle month is no gap');
    warns([ @report, 2999 ], 'do not cover the period 2999: it has not begun', '... but the future is');
    is(window(@report, 'often'), q{}, 'and for a bad period it is not asked');
};

instead('sacct.psv', 'env | grep -E "^(SACCT|SCONTROL|SQUEUE|SLURM|TZ)" | LC_ALL=C sort >&2', 'cat "$1"');
is_deeply(
    [ messages(run(qw(env SACCT_FORMAT=JobID SCONTROL_FEDERATION=1 SQUEUE_USERS=me SLURM_TIME_FORMAT=relative SLURM_BITSTR_LEN=9 SLURM_CLUSTERS=other),
        qw(SLURM_CONF=ours TZ=Asia/Tokyo fairshare report --slurm --period 2020))) ],
    [qw(SCONTROL_ALL=1 SLURM_BITSTR_LEN=0 SLURM_CONF=ours SLURM_TIME_FORMAT=%s TZ=UTC0)], "of the user's variables, only SLURM_CONF reaches Slurm");
instead('scontrol-jobs-detail.txt', 'echo No jobs in the system');
is_deeply(printed(qw(check --slurm)), [], 'the queue may be empty');
mend();

subtest 'other options take the place of a part' => sub {
    my @report = qw(fairshare report --slurm --capacity 1);
    my @shares = ('--shares', write_file('shares', 'name,parent,weight',  'astro,,1'));
    my @mine   = ('--jobs',   write_file('mine',   'share,status,amount', 'astro,running,7'));
    my $wide   = write_bytes('wide', "\xff\xfe", read_file($mine[1]) =~ s/(.)/$1\0/gsr);

    is_deeply(calls(@report, @shares), ['scontrol --local -o -d show jobs'], '--shares that of sshare');
    is_deeply(calls(@report, @mine),   ['sshare -a -l -m -P'],               "--jobs that of Slurm's");
    is(totals('--slurm', @mine), '7,0', '... and they alone count');
    is_deeply(calls(@report, qw(--jobs-table jobs)), ['sshare -a -l -m -P'], 'so does --jobs-table');
    is(totals(@site, '--jobs', $wide, qw(--encoding utf-16)), '7,0', '--encoding is not for the site');
    refuses([qw(report --slurm --header JobID)],     '--header is only for the files of --jobs',                  'nor is --header');
    refuses([ qw(report --slurm), @site ],           'give --slurm or --site, not both',                          'there is one site');
    refuses([qw(report --slurm=yes)],                '--slurm takes no value',                                    '--slurm is a flag');
    refuses([ qw(report --slurm), @shares, @mine ],  '--slurm has nothing to read',                               'some part must be left to it');
    refuses([ qw(load --slurm), $mine[1] ],          'give files or --slurm, not both',                           'load has one source');
    refuses([ 'load', $mine[1], qw(--period 2026) ], '--period is not for load, except with --slurm or --site', 'files are loaded whole');
    refuses(['snapshot'],                            'snapshot needs the name of a folder',                       'a snapshot needs a folder');
    refuses([ 'snapshot', scratch('new'), @site ],   '--site is not for snapshot',                                '... and is of Slurm itself');
};

subtest 'a failure gives its cause and no result, however much came before it' => sub {
    my @failure = ('sacct: error: Connection lost', 'error: sacct failed with exit status 1', 'exit 2');
    {
        local $ENV{PATH} = dirname($program);
        refuses([qw(report --slurm)], 'cannot run s', 'a program may be missing');
    }
    instead('sacct.psv', 'head -n 1 "$1"', 'yes "$(sed -n 2p "$1")" | head -n 5000', 'printf "2|2|cut"', 'echo "sacct: error: Connection lost" >&2', 'exit 1');
    is_deeply(printed(qw(report --slurm --period 2026)), \@failure, 'it may fail late');
    is_deeply([ @{ printed(qw(load --slurm --jobs-table late)) }, sql(q{SELECT to_regclass('late') IS NULL}) ], [ @failure, 't' ], '... and then nothing is loaded');
    instead('sacct.psv', 'cat "$1"', 'kill -s KILL $$');
    refuses([qw(history --slurm)], 'sacct was ended by signal 9', 'it may be killed');
    mend();
};

# A mock that hangs writes the id of its sleeping process here.
my $sleeper = "$mocks/sleeper";
my $hanging = "sleep 300 & echo \$! >$sleeper";

sub sleeper_ends {
    my ($process) = read_file($sleeper) =~ /(\d+)/;
    return eventually(sub { (eval { read_file("/proc/$process/status") } // q{}) !~ /^State:.[^Z]/m }) ? 'gone' : 'alive';
}

# The command's signal and status if it gets that signal while sacct runs, and what becomes of the sleeper.
sub interrupted {
    my ($signal, @arguments) = @_;

    unlink $sleeper;
    my $command = start('fairshare', @arguments);
    eventually(sub { -s $sleeper });
    kill $signal, $command->{pid};
    return [ @{ finish($command) }{qw(signal status)}, sleeper_ends() ];
}

subtest 'no child outlives the command' => sub {
    instead('sacct.psv', "echo \$\$ >$sleeper", 'exec sleep 300');
    is_deeply(interrupted(qw(KILL history --slurm)), [ 9, 0, 'gone' ], 'even if that is killed');
    instead('sacct.psv', $hanging, 'wait');
    is_deeply(interrupted(qw(TERM history --slurm)), [ 0, 2, 'gone' ], 'on a signal, neither does what a wrapper has started');
    instead('sacct.psv', $hanging, 'head -n 1 "$1"', 'yes "1|2" | head -n 1000000', 'wait');
    refuses([qw(history --slurm)], 'sacct, line', 'a bad line does not wait for the rest');
    is(sleeper_ends(), 'gone', '... and ends that too');
    mend();
};

my $snapshot = scratch('saved/site');
my @snapshot = ('--site', $snapshot);

sub mode_of {
    my ($path) = @_;
    return sprintf '%o', (stat $path)[2] & oct 777;
}

subtest 'a snapshot' => sub {
    mkdir scratch('saved');
    {
        local $ENV{PGDATABASE} = 'none';
        is_deeply(printed('snapshot', "$snapshot/"), [], 'needs no server');
    }
    is(read_file("$snapshot/$_"), read_file("$site/$_"), "has $_ as it was printed")
        for qw(scontrol-config.txt scontrol-nodes.txt scontrol-partitions.txt scontrol-jobs-detail.txt assoc.psv qos.psv sshare.psv sacct.psv);
    my ($now) = read_file("$snapshot/time.txt") =~ /(\d+)/;
    is(read_file("$snapshot/window.txt"), ($now - $now % $DAY - 62 * $DAY) . " $now\n", 'begins at midnight 62 days ago');
    is(mode_of($snapshot),                700,                                          'is private');
    is(totals(@snapshot),                 '96,415',                                     'has the present');
    is_deeply(told('report', @snapshot, qw(--period last-month)),             [],                                       'holds last month');
    is_deeply([ grep { /assoc/ } @{ calls(qw(fairshare snapshot), $snapshot) } ], ['sacctmgr -P show assoc cluster=alder'], "has only this cluster's associations");

    my $link = scratch('saved/link');
    chmod oct 750, $snapshot;
    symlink 'site', $link;
    is(window('snapshot', $link, qw(--period 2020-11 --timezone Asia/Tokyo)), '2020-10-31T15:00:00 2020-11-30T15:00:00', 'may be of a period');
    is_deeply([ mode_of($snapshot), readlink $link ], [ 750, 'site' ], 'keeps the mode and the link of the one before');
    unlink $link;
    is(totals(@snapshot, qw(--period 2020-11-10)), '0,0', 'covers a period within it');
    warns([ 'report', @snapshot, qw(--period 2020-10) ], 'do not cover the period 2020-10: they are known only from 2020-10-31 15:00:00+00',  '... but none before it');
    warns([ 'report', @snapshot, qw(--period 2020-11) ], 'do not cover the period 2020-11: they are known only until 2020-11-30 15:00:00+00', '... nor after it');
    warns([ 'replay', @snapshot, qw(--period 2020) ],    'known only from',                                                                   '... for a replay either');

    # Two cpus for the 30 days, and not for the job's whole year.
    my @long = ('--site', copy_folder('long', $snapshot));
    my $year = write_file('long/sacct.psv', 'JobID|User|Account|State|Start|End|AllocCPUS', '1|arlo|astro|COMPLETED|1577836800|1609459200|2');
    is(totals(@long, qw(--period all)), '1440,0', 'has its window for all of its time');
    unlink map { scratch("long/$_") } qw(sshare.psv scontrol-jobs-detail.txt);
    is(totals(@long, qw(--period all)), '1440,0', "may have sacctmgr's tree alone");
    refuses([ 'check', @long ],                       'long/scontrol-jobs-detail.txt": No such file', 'needs its queue for the present');
    refuses([ 'history', @long, '--output', $year ], 'is an input, and would be overwritten',        'is not overwritten by an answer');
    write_file('long/time.txt', 'yesterday');
    refuses([ 'report', @long ],                     'time.txt: it should hold one time in seconds since 1970', 'needs a true time');
    refuses([ 'report', '--site', scratch('none') ], 'cannot read the snapshot',                                'must exist');
};

sub saved {
    return [ files_in(scratch('saved')), map { ($_, read_file("$snapshot/$_")) } files_in($snapshot) ];
}

subtest 'whatever goes wrong, the last snapshot stays, and nothing else does' => sub {
    my $before = saved();

    instead('qos.psv', 'exit 3');
    refuses([ 'snapshot', $snapshot ],            'sacctmgr failed with exit status 3', 'a program may fail');
    refuses([ 'snapshot', scratch('saved/new') ], 'sacctmgr failed with exit status 3', '... for a new one too');
    mend();
    my @cramped = messages(run('sh', '-c', 'ulimit -f 40 && exec fairshare snapshot "$1"', 'sh', $snapshot));
    like("@cramped", qr/File too large.*exit 2$/, 'a file may not fit');
    instead('sacct.psv', $hanging, 'wait');
    is_deeply(interrupted('TERM', 'snapshot', $snapshot), [ 0, 2, 'gone' ], 'a signal may come');
    mend();
    is_deeply(saved(), $before, 'all is as it was');

    my $notes = write_file('saved/site/notes', 'mine');
    my $own   = write_file('own/sacct.psv',    'mine');
    refuses([ 'snapshot', $snapshot ], 'is left as it is: it has "notes", which is no part of a snapshot', 'a snapshot with other files is not replaced');
    refuses([ 'snapshot', $notes ],    'is left as it is: Not a directory',                                'nor is a file');
    unlink $notes;
    refuses([ 'snapshot', scratch('own') ], 'it has files, but fairshare snapshot did not write them', 'nor is a folder of your own');
    is_deeply([ saved(), read_file($own) ], [ $before, "mine\n" ], 'what was refused is untouched');

    my $empty = scratch('empty');
    mkdir $empty;
    my @within = messages(run(qw(env -C), $empty, qw(fairshare snapshot .)));
    like("@within", qr/it is the working folder.*exit 2$/, 'the working folder is not replaced');
    is_deeply([ @{ told('snapshot', $empty) }, totals('--site', $empty) ], ['96,415'], 'any other empty one is');
};

# PrivateData hides nothing from root, so root is someone else here.
my ($user, $group) = $> == 0 ? (getpwnam 'nobody')[ 2, 3 ] : $>;
my @ordinary = ($> == 0 ? ('setpriv', "--reuid=$user", "--regid=$group", '--clear-groups') : (), 'fairshare');

sub private {
    my ($controller, $database, $slurm_user) = @_;
    my $line = sprintf 'SlurmUser               = slurm(%d)', $slurm_user // 64_030;

    write_file('mocks/scontrol-config.txt', "PrivateData             = $controller", $line);
    write_file('mocks/sacctmgr-config.txt', "PrivateData            = $controller", q{}, 'SlurmDBD configuration:', "PrivateData            = $database", $line);
    return;
}

sub hidden {
    my @arguments = @_;
    return [ map { s/^warning: PrivateData=//r } grep { !/^hint/ } messages(run(@ordinary, @arguments)) ];
}

subtest 'PrivateData' => sub {
    my @present = qw(report --slurm);
    my @past    = qw(report --slurm --period 2020);

    mkdir scratch('open');
    run(qw(chmod -R a+rwX), $mocks, scratch('open'));
    chmod oct 755, scratch(q{});

    private('jobs', 'none');
    is_deeply(hidden(@present), ["jobs in slurm.conf hides other users' running and waiting jobs from you"], "the controller's hides the present");
    is_deeply(hidden(@past),    [],                                                                          '... and not the past');
    private('none', 'accounts,jobs');
    is_deeply(hidden(@past),    ["jobs in slurmdbd.conf hides other users' past jobs from you"], "slurmdbd's hides the past");
    is_deeply(hidden(@present), [],                                                              '... and not the present');
    hidden('snapshot', scratch('open/site'));
    warns([ qw(report --period 1d --site), scratch('open/site') ], "hides other users' past jobs from whoever took the snapshot", 'a snapshot remembers that');

    private('usage', 'none');
    is_deeply(hidden(@present),                                        ["usage in slurm.conf hides other users' usage from you"], 'it may hide usage');
    is_deeply([ grep { /sshare|assoc/ } @{ calls(@ordinary, @present) } ], ['sacctmgr -P show assoc'],                                "... and the tree is then sacctmgr's");
    warns([ qw(report --site), $mocks ], 'unless that was an operator', 'it may have hidden it in files from elsewhere');

    private('jobs,usage', 'jobs,users', $user);
    is_deeply(hidden(@past, qw(--format html)), [], 'the SlurmUser sees all');
    private('jobs,usage', 'jobs,users');
    for my $level (qw(Operator Administrator)) {
        write_file('mocks/admin-level.txt', $level);
        is_deeply(hidden(@past, qw(--format html)), [], "so does an $level");
    }
    private('none', 'none');
    instead('sacctmgr-config.txt', 'exit 1');
    is_deeply(hidden(@past), ["warning: sacctmgr does not show slurmdbd's settings, so its PrivateData may hide other users' jobs"], 'a setting that cannot be known is told');
};

done_testing();
