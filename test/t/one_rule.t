#!/usr/bin/perl
# What several answers have to decide, they decide alike, and they speak only of what bears on them.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(fairshare refuses rows run sql write_file);

# Each job has a share of its own, which is named for what it counts as.
my ($start, $end) = ('2026-10-01 00:00Z', '2026-10-01 00:30Z');
my @jobs = (
    'queued_1,pending,,',          'queued_2,REQUEUE_FED,,',      "executing_1,running,$start,", "executing_2,STOPPED,$start,",
    "executing_3,SO,$start,",      "other_1,suspended,$start,",   "other_2,completed,$start,$end",    'other_3,odd,,',
    'queued_3,,,', "executing_4,,$start,", "other_5,,$start,$end",
    "other_4,transferring,$start,", 'other_held_1,held,,',        'other_held_2,REQUEUE_HOLD,,',
);
my @names = map { /^(\w+)/ } @jobs;
my $jobs  = write_file('jobs.csv',  'share,status,started,ended,job_id,cpus,time_limit', map { "$jobs[$_],$names[$_],1,02:00:00" } 0 .. $#jobs);
my $nodes = write_file('nodes.csv', 'name,cpus,memory', 'n1,64,64G');
my @now   = ('--now', '2026-10-01 01:00Z');

sql('CREATE TABLE runs (share text, status text, started timestamptz, ended timestamptz, job_id text, cpus int, time_limit interval)',
    "\\copy runs FROM '$jobs' CSV HEADER");

sub having {
    my ($rows, $column) = @_;
    return [ sort map { $_->{name} } grep { $_->{$column} > 0 } @{$rows} ];
}

for my $source ([ '--jobs', $jobs ], [qw(--jobs-table runs)]) {
    my $report = rows('report', @{$source}, @now);
    for my $class (qw(queued executing other)) {
        is_deeply(having($report, $class), [ sort grep { /^$class/ } @names ], "$source->[0]: what is $class");
    }
    is_deeply([ sort map { $_->{share} } @{ rows('queue', @{$source}, @now, '--nodes', $nodes) } ],
        [ sort grep { /queued|held/ } @names ], '... and queue has those that are queued or held');
    is_deeply(having(rows('check', @{$source}, @now, qw(--capacity 64)), 'queued'), having($report, 'queued'), '... and check the former');

    my $listed = rows('report', @{$source}, @now, '--queued', 'activated,held', '--executing', 'sent');
    is_deeply([ map { @{ having($listed, $_) } } qw(queued executing) ], ['other_held_1'], '... and whole lists leave out all else');
}

for my $answer ([qw(report)], [qw(waits --period all)], [ 'queue', '--nodes', $nodes ], [qw(replay --cpus 4)]) {
    my $file = write_file('parts.csv', 'share,status,cpus,partition,submitted,started,ended', "a,completed,1,main,$start,$start,$end");
    my $said = fairshare(@{$answer}, '--jobs', $file, @now, '--partition', 'main,mian')->{err};
    is_deeply([ $said =~ /no job has the (.*)/g ], ['partition "mian"'], "$answer->[0] names the value of a filter that no job has");
}

my @own = qw(--site test/data/slurm-site --resource billing --jobs);
is_deeply(
    rows('report', @own, write_file('odd.csv', 'proj,status,line,n,request,svc', 'physics,running,batch,2,cpu=2,normal'),
        map { ('--column', $_) } qw(account=proj partition=line amount=n qos=svc)),
    rows('report', @own, write_file('usual.csv', 'account,status,partition,amount,request,qos', 'physics,running,batch,2,cpu=2,normal')),
    "the user's names of columns are not sought in a site's files"
);

sql('CREATE TABLE idle (LIKE runs)', 'CREATE TABLE bare (name text, cpus int)', q{INSERT INTO bare VALUES ('n1', 8)},
    q{CREATE VIEW reversed AS SELECT 'a' AS share, 1 AS cpus, now() - interval '1 day' AS started, now() - interval '2 days' AS ended},
    q{CREATE VIEW sized AS SELECT 'a' AS share, 'running' AS status, 1 AS cpus, 'cpu=1,mem=1G' AS request},
    q{CREATE VIEW asking AS SELECT 'a' AS share, 'pending' AS status, 'cpu=1,mem=1G' AS request},
    q{CREATE VIEW modest AS SELECT 'a' AS share, 'pending' AS status, 'cpu=1' AS request});
like(fairshare(qw(check --jobs-table idle))->{err}, qr/idle: no job was found/, 'check warns of an empty table');
refuses([qw(report --jobs-table runs --bucket 1day)], qr/--bucket is only for history/, 'the present has no buckets');

for my $bare ([qw(--nodes-table bare)], [ '--nodes', write_file('bare.csv', 'name,cpus', 'n1,8') ]) {
    my @asked = (qw(--jobs-table sized), @{$bare});
    unlike(fairshare('report', @asked)->{err}, qr/memory/, "$bare->[0]: a report of cpus needs no memory");
    like(fairshare(qw(report --resource mem), @asked)->{err}, qr/does not show its memory/, '... but one of memory does');
    for my $answer (qw(fit queue)) {
        like(fairshare($answer, qw(--jobs-table asking), @{$bare})->{err}, qr/n1 does not show its memory/, "... and $answer, if a job asks for some");
        unlike(fairshare($answer, qw(--jobs-table modest), @{$bare})->{err}, qr/memory/, '... and only then');
    }
}

# One type of GPU, spelt in three ways.
sql(q{CREATE VIEW typed AS SELECT share, status, request, timestamptz '2026-10-01Z' AS submitted, started, started + interval '1 hour' AS ended
        FROM (VALUES ('a', 'running', 'cpu=1,gpu:a100=1', timestamptz '2026-10-01Z'), ('a', 'running', 'cpu=1,gpu:A100=2', '2026-10-01Z'),
                     ('b', 'pending', 'cpu=1,gpu:A100=4', NULL)) v (share, status, request, started)},
    q{CREATE VIEW typed_nodes AS SELECT 'g1' AS name, 'cpu=8,memory=8G,gpu:A100=8' AS resources},
    q{CREATE VIEW typed_shares AS SELECT *, NULL AS parent FROM (VALUES ('a', 1, NULL), ('b', 1, jsonb '{"resources": {"gpu:A100": {"max": 3}}}')) v (name, weight, options)});
for my $type (qw(gpu:a100 gpu:A100 GRES/GPU:A100)) {
    my $from = "(jobs => 'typed', shares => 'typed_shares', nodes => 'typed_nodes', resource => '$type'";

    is(sql("SELECT resource, executing, pledged FROM fairshare_report$from) WHERE name = 'a'"), 'gpu:a100|3|4', "$type: of jobs and nodes in any case");
    is(sql(qq{SELECT pledged FROM fairshare_report$from, options => '{"capacity": "gpu:A100=6"}') WHERE name = 'a'}), 3, '... and of a capacity');
    is(sql("SELECT entitled FROM fairshare_check$from)"), 3, '... and of a quota');
    is(sql("SELECT sum(used) FROM fairshare_history$from, period => '2026-10-01')"), 3, '... over a period');
    is(sql("SELECT size FROM fairshare_waits('typed', period => 'all', options => '{\"by\": \"size\", \"resource\": \"$type\"}') WHERE waiting > 0"), 4, '... for a size');
}
sql(q{CREATE VIEW small_typed AS SELECT 'g1' AS name, 'cpu=8,memory=8G,gpu:a100=8' AS resources});
for my $nodes (qw(typed_nodes small_typed)) {
    my $from = "jobs => 'typed', shares => 'typed_shares', nodes => '$nodes'";

    is(sql("SELECT count(*) FROM fairshare_fit(jobs => 'typed', nodes => '$nodes')"), 0, "$nodes: a type in any case fits");
    is(sql(qq{SELECT starts_now FROM fairshare_queue($from, options => '{"now": "2026-10-01 00:30Z"}')}), 't', '... and starts');
}
my @tuned = (qw(tune --nodes-table typed_nodes --target a=25 --period 2026-10-01 --jobs),
    write_file('typed.csv', 'share,request,submitted,started,ended', map { qq{$_->[0],"cpu=1,gpu:A100=$_->[1]",$start,$start,$end} } [ a => 1 ], [ b => 3 ]));
is(rows(@tuned, '--resource', $_)->[0]{delivered}, 25, "tune finds $_") for qw(gpu:a100 gpu:A100);
is_deeply([ map { $_->{unstarted} } @{ rows(qw(replay --nodes-table small_typed --add-nodes), '1:cpu=8,memory=8G,gpu:A100=1', '--jobs', $tuned[-1]) } ],
    [ 0, 0 ], 'a replay places it');

for (
    [ q{report('runs', under => 'nobody')},                  qr/the argument "under" is "nobody"/ ],
    [ q{report('runs', options => '{"under": "nobody"}')},   qr/the option "under" is "nobody"/ ],
    [ q{report('runs', depth => 0)},                         qr/the argument "depth" is "0"/ ],
    [ q{report('runs', options => '{"compare": "2026-09"}')}, qr/the option "compare" is only for a report with the argument "period"/ ],
    [ q{report(options => '{"jobs": "runs"}')},              qr/the option "jobs" is only for the command/ ],
    )
{
    my ($call, $words) = @{$_};
    like(error_of("SELECT * FROM fairshare_$call"), $words, "SQL is told its own spelling: $call");
}

sub error_of {
    my ($statement) = @_;
    return run(qw(psql -X -c), $statement)->{err};
}

my $reversed = q{fairshare_report('reversed', period => '30d')};
like(error_of("SELECT * FROM $reversed"), qr/before its start/, 'a bad row is an error');
unlike(error_of("SELECT * FROM $reversed"), qr/CONTEXT/, '... without the query that read it');
is_deeply([ error_of("DO \$\$BEGIN PERFORM $reversed; END\$\$") =~ /(SQL statement "\w+ \w+|PL\/pgSQL)/g ],
    [ 'SQL statement "SELECT fairshare_report', 'PL/pgSQL' ], "... but with the caller's own, once");

for my $call (
    q{report('runs', options => '{"billing": "cpu=1"}')},
    q{page('queue', options => '{"backtest": true}')},
    q{page('report', 'runs', options => '{"lookback": "3d"}')},
    q{page('report', 'sized', options => '{"lookback": "3d", "status": "running"}')},
    )
{
    my $error = error_of("SELECT * FROM fairshare_$call");
    ok($error =~ /ERROR.*(?:only for|no page)/ && $error !~ /--/, "no flag in the error of $call") or diag($error);
}
like(error_of(q{SELECT fairshare_page('report', options => '{"x": 1}')}), qr/lookback, title, chart[.]/, "a page's options are offered for a page");
like(error_of(q{SELECT fairshare_report(options => '{"x": 1}')}), qr/queued, now[.]/, '... and not for rows');

done_testing();
