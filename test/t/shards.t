#!/usr/bin/perl
# Two real shard servers behind this one, joined as the docs say. An answer equals the single table's,
# their logs show that they sent summaries, and none is ever missed.
use strict;
use warnings;

use List::Util qw(first uniq);
use Test::More;

use Fairshare::Docs   qw(blocks);
use Fairshare::Server qw(crash start_server);
use Fairshare::Test   qw(fails psql read_file sql);

my $recipe = first { /CREATE SERVER/ } blocks('docs/input.md', 'Shards', 'pgsql');
my ($parent, $table, $of_shard) = $recipe =~ /\A(.*(CREATE TABLE jobs [(].*?[)]).*?;).*?(CREATE SERVER.*CREATE FOREIGN TABLE.*?;)/s;
my %host = map { $_ => start_server() } 1, 2;

# The statement that goes on to a shard.
sub on_shard {
    my ($shard) = @_;
    return "\\connect postgres postgres $host{$shard}";
}

sql($parent);
for my $shard (1, 2) {
    sql($of_shard =~ s/_1\b/_$shard/gr =~ s/[(]1[)]/($shard)/r =~ s/host '\w+', dbname '\w+'/host '$host{$shard}', dbname 'postgres'/r,
        "ALTER SERVER shard_$shard OPTIONS (ADD batch_size '1000', ADD fetch_size '10000')",
        on_shard($shard), 'CREATE EXTENSION fairshare', $table, \<<'SQL');
SELECT format('CREATE TABLE t%s (k integer, share text, status text, partition text, qos text, cores float8, gpus integer, memory text,
    time_limit interval, submitted timestamptz, started timestamptz, ended timestamptz)', n) FROM generate_series(1, 9) n \gexec
CREATE TYPE state AS ENUM ('running', 'RUNNING', 'pending', 'completed', 'COMPLETED', 'failed', 'odd', '');
CREATE TABLE odd (share varchar(20), status state, qos smallint, cores integer, started timestamp, ended text);
ALTER DATABASE postgres SET datestyle = 'German, YMD';
ALTER DATABASE postgres SET timezone = 'Asia/Kathmandu';
ALTER DATABASE postgres SET log_statement = 'all';
SQL
}

# The aggregate of all jobs, from one of each shard.
sub merged {
    my ($aggregate) = @_;
    return "(SELECT sum(part) FROM (SELECT $aggregate AS part FROM jobs GROUP BY shard) parts)";
}

my $by_parts = 'SET enable_partitionwise_aggregate = on';
my $tree     = q{(SELECT share_tree_agg('s' || i, NULL, i) FROM generate_series(1, 19) i)};
my $usage    = 'share_usage_agg(share, status, cores)';

subtest 'the parts' => sub {
    my $timeline  = q{share_timeline_agg(share, started, ended, cores, '[2026-03-20 00:00+01,2026-04-10 00:00+02)', '1 day', 'Europe/Zurich')};
    my $resources = 'share_resources_agg(share, status, make_resources(shard, gpu => length(share) - 2), cores)';

    sql(<<'SQL');
SELECT FROM setseed(0.1);
CREATE TABLE together AS
SELECT 1 + i % 2 AS shard, 's' || floor(random() * 20) AS share, CASE WHEN random() < 0.5 THEN 'running' ELSE 'queued' END AS status,
       random() * 10 ^ (i % 9 - 4) AS cores, started, started + random() * interval '3 days' AS ended
FROM (SELECT i, timestamptz '2026-03-20' + random() * interval '20 days' FROM generate_series(1, 2000) i) j (i, started);
INSERT INTO jobs TABLE together;
SQL
    for my $aggregate ($usage, $timeline, $resources) {
        my ($name) = $aggregate =~ /(\w+)/;
        my $plan = sql($by_parts, 'EXPLAIN (ANALYZE, VERBOSE) SELECT ' . merged($aggregate));

        is(scalar(() = $plan =~ /Remote SQL: SELECT .*$name/g),                 2, "$name runs on each shard");
        is(scalar(() = $plan =~ /Foreign Scan .*actual .* rows=1(?:[.]00)? /g), 2, '... and each sends one row');
    }
    for my $case ([ "SELECT * FROM share_report($tree, %s)", $usage, 'report' ], [ "SELECT * FROM share_history($tree, %s)", $timeline, 'history' ], [ 'SELECT %s', $resources, 'sum of resources' ]) {
        my ($query, $aggregate, $name) = @{$case};
        is(sql($by_parts, sprintf $query, merged($aggregate)), sql(sprintf $query, "(SELECT $aggregate FROM together)"), "the $name is that of one table");
    }
};

sql('\i test/data/shards.sql', q{CREATE FUNCTION undated_digest(page text) RETURNS text RETURN md5(regexp_replace(page, 'Made at \S+ \S+', ''))});

my $settings = '"now": "2026-11-06", "timezone": "Europe/Zurich"';
my $present  = "SELECT * FROM fairshare_report(options => '{$settings}')";
my $october  = qq{SELECT * FROM fairshare_report(period => '2026-10', options => '{$settings, "by": "qos"}')};
my $answers  = <<"SQL";
SELECT * FROM fairshare_report(options => '{$settings}');
SELECT * FROM fairshare_report(resource => 'cpu,gpu,memory', options => '{$settings, "by": "partition"}');
SELECT * FROM fairshare_report(period => '2026-10', options => '{$settings, "qos": "high,misspelt"}');
SELECT * FROM fairshare_report(period => 'all', resource => 'cpu,gpu', under => 'science', options => '{$settings}');
SELECT * FROM fairshare_report(period => '2026-10', resource => 'billing',
    options => '{$settings, "billing": {"*": "CPU=1", "gpu": "CPU=0.1,GRES/gpu=8"}, "qos_factor": {"high": 2}}');
SELECT * FROM fairshare_history(period => '2026-10', resource => 'cpu,gpu', options => '{$settings, "bucket": "1 day"}');
SELECT * FROM fairshare_check(options => '{$settings}');
SELECT * FROM fairshare_check(resource => 'cpu,gpu', options => '{$settings, "capacity": "cpu=90000,gpu=9000"}');
SELECT * FROM fairshare_budget(options => '{$settings}');
SELECT * FROM fairshare_invoice(period => '2026-10', options => '{$settings}');
SELECT undated_digest(fairshare_page('budget', options => '{$settings}'));
CREATE TEMP VIEW without_waits AS SELECT share, status, cores, started, ended FROM jobs;
SELECT undated_digest(fairshare_page(answer, 'without_waits', period => period, options => '{$settings}'))
FROM (VALUES ('report', NULL), ('report', '2026-10'), ('history', '2026-10')) v (answer, period);
SQL

# How long each shard's log was before the last question.
my %logged;

# The rows and the caveats for the jobs of a schema.
sub ask {
    my ($schema, @statements) = @_;

    %logged = map { $_ => -s "$host{$_}/log" } 1, 2;
    my $result = psql("SET search_path = $schema, public", @statements);
    return $result->{out} . $result->{err} . ($result->{status} ? "exit $result->{status} in $schema" : q{});
}

# The queries that a shard was asked for that.
sub asked {
    my ($shard) = @_;
    my @queries = substr(read_file("$host{$shard}/log"), $logged{$shard}) =~ /DECLARE c\d+ CURSOR.*\n\s*(SELECT.*)/g;
    return @queries;
}

# Whether a shard sent summaries, rows, both or nothing.
sub sent_by {
    my ($shard) = @_;
    return join(q{ }, uniq sort map { /^SELECT public[.]fairshare_survey_agg[(]/ ? 'summaries' : 'rows' } asked($shard)) || 'nothing';
}

sub sent { return sent_by(1) . ', ' . sent_by(2) }

sub are_filtered {
    my @queries = @_;
    return [ map { /WHERE .*ended >=/ ? 'filtered' : $_ } @queries ];
}

my $single = ask('single', \$answers);
like($single, qr/left out: ran, but with no start/, 'the jobs are dirty');
like($single, qr/entitled to/,                      '... and some shares starve');

my %sent_for = (
    by_list   => 'summaries, summaries',
    by_hash   => 'summaries, summaries',
    mixed     => 'summaries, summaries',
    one_table => 'summaries, nothing',
    united    => 'summaries, summaries',
    inherited => 'nothing, summaries',
);
for my $layout (sort keys %sent_for) {
    is(ask($layout, \$answers), $single,            "the layout $layout has the answers of the single table");
    is(sent(),                  $sent_for{$layout}, '... and no rows travel');
}

my $odd = ask('single_odd', $october, $present);
is(ask('odd', $october, $present), $odd,                 'columns of odd types have them too');
is(sent(),                         'summaries, nothing', '... and no rows travel');
my $single_october = ask('single', $october);
is(ask('mixed', $by_parts, $october), $single_october,        "so has the planner's own way for partitions");
is(sent(),                            'summaries, summaries', '... and no rows travel');

ask('by_hash', $present);
is_deeply([ map { scalar asked($_) } 1, 2 ], [ 1, 1 ], 'the present is one query on each shard');
ask('by_hash', "SELECT * FROM fairshare_history(period => '2026-10', options => '{$settings}')");
is_deeply(are_filtered(asked(1), asked(2)), [ ('filtered') x 2 ], 'so is a period, with its filter');
my $plans = ask('by_hash', q{LOAD 'auto_explain'}, map({ "SET auto_explain.log_$_" } 'min_duration = 0', 'nested_statements = on', 'level = notice'), $present);
is(scalar(() = $plans =~ /Async Foreign Scan/g), 2, 'the shards work at the same time');

# Waits need single jobs, and a page shows them too. So does the moment at which a grant was used up.
# A replay takes three turns: to choose its machine, for its jobs, and for those that ran while they waited.
subtest 'what needs single jobs fetches only those of its period' => sub {
    my %turns = (
        q{fairshare_waits(period => '2026-10'}           => 1,
        q{fairshare_page('report', period => '2026-10'}  => 1,
        q{fairshare_page('history', period => '2026-10'} => 1,
        q{fairshare_replay(period => '2026-10'}          => 3,
        q{fairshare_budget(grants => 'used_up'}          => 1,
    );
    for my $call (sort keys %turns) {
        my $query    = "SELECT undated_digest(a::text) FROM $call, options => '{$settings}') a";
        my $expected = ask('single', $query);

        is(ask('by_hash', $query), $expected, "$call) is that of the single table");
        is_deeply(are_filtered(grep { !/fairshare_survey/ } asked(2)), [ ('filtered') x $turns{$call} ], '... and each fetch of rows has a filter');
    }

    # Times as text allow no filter.
    my $replay = <<"SQL";
BEGIN;
INSERT INTO jobs (k, share, status, qos, cores, submitted, started, ended) VALUES
    (9001, 'idle', 'done', 'old', 1, '2020-01-01Z', '2020-01-01Z', '2020-01-02Z'), (9002, 'idle', 'done', 'high', 1, NULL, '2020-01-01Z', '2020-01-02Z'),
    (9003, 'idle', 'done', 'high', 1, 'epoch', '2020-01-01Z', '2020-01-02Z'), (9004, 'idle', 'done', 'high', 1, 'infinity', '2020-01-01Z', '2020-01-02Z');
CREATE TEMP VIEW replayed AS SELECT k AS job_id, share, status, qos, cores, :submitted AS submitted, started, ended FROM jobs;
SELECT * FROM fairshare_replay('replayed', period => '2026-10', options => '{$settings, "qos": "high,old,misspelt", "cpus": 64}');
SQL
    my $filtered = ask('by_hash', \($replay =~ s/:submitted/submitted/r));
    is($filtered, ask('single', \($replay =~ s/:submitted/nullif(submitted, 'epoch')::text/r)), "a replay's filter loses nothing");
    is_deeply([ $filtered =~ /(3 jobs left out for lack of a submission)/g, $filtered =~ /"(misspelt|old)"/g ],
        [ '3 jobs left out for lack of a submission', 'misspelt' ], '... not even a caveat, or a name that only other jobs have');
};

# The statements that add a job which ends then, and report on it.
sub with_job {
    my ($ended) = @_;
    return ('BEGIN', "INSERT INTO jobs (k, share, status, cores, started, ended) VALUES (9999, 'idle', 'done', 1, '2026-10-03Z', '$ended')", $october);
}

is(ask('by_hash', with_job('2026-10-04Z')), ask('single', with_job('2026-10-04Z')), 'what this transaction has written counts');
my $reversed = 'ERROR:  jobs, a job of "idle": a run ends at 2026-10-02T00:00:00+00:00, before its start';
fails([ "SET search_path = $_, public", with_job('2026-10-02Z') ], $reversed, "a bad row is named, in $_") for qw(single by_hash);
my $error = ask('by_hash', with_job('2026-10-02Z'));
like($error, qr/FROM public[.]t2/, '... with the remote table');
unlike($error, qr/release/, '... and without the plan');

subtest 'the rights are those of reading the parent' => sub {
    my $reader    = "shard_reader_$$";
    my @as_reader = ('SET search_path = mixed, public', "SET ROLE $reader", $present);
    my $expected  = ask('single', $present);

    sql("CREATE ROLE $reader", "GRANT USAGE ON SCHEMA mixed, united TO $reader", "GRANT SELECT ON shares, nodes, united.jobs, closed.t3 TO $reader",
        map({ "CREATE USER MAPPING FOR $reader SERVER shard_$_ OPTIONS (user 'postgres', password_required 'false')" } 1, 2),
        'ALTER TABLE closed.first ENABLE ROW LEVEL SECURITY');
    fails(\@as_reader, 'permission denied for table jobs', 'the right to read a part is not enough');
    sql("GRANT SELECT ON mixed.jobs TO $reader");
    for my $layout (qw(mixed united)) {
        is(ask($layout, "SET ROLE $reader", $present), $expected,              "that to read the parent is, in $layout");
        is(sent(),                                     'summaries, summaries', '... and no rows travel');
    }
    sql('ALTER TABLE mixed.jobs ENABLE ROW LEVEL SECURITY', q{CREATE POLICY own ON mixed.jobs USING (share = 'idle')});
    fails(\@as_reader, 'row security may hide rows of jobs', "the parent's row security holds");
    sql("DROP OWNED BY $reader", "DROP ROLE $reader");
};

is(sql(<<'SQL'), 't', 'Citus can push the aggregate down: it has an ordinary state with a combine function, and an argument of one type');
SELECT aggcombinefn <> 0 AND aggkind = 'n' AND bool_and(typtype = 'b' AND typinput <> 0 AND typoutput <> 0)
FROM pg_aggregate JOIN pg_proc p ON p.oid = aggfnoid JOIN pg_type t ON t.oid = ANY (proargtypes::oid[] || aggtranstype)
WHERE proname = 'fairshare_survey_agg' GROUP BY aggcombinefn, aggkind
SQL

subtest 'a shard checks what it is asked, and what comes from one is checked here' => sub {
    ask('by_hash', $present);
    my ($query) = asked(1);
    my $release = sql(q{SELECT extversion FROM pg_extension WHERE extname = 'fairshare'});

    fails([ on_shard(1), $query =~ s/"release":"[^"]*"/"release":"9.9","new":1/r ],
        "a shard has fairshare $release, and the server that asks it has 9.9", 'a plan of another release is refused');
    fails([ on_shard(1), $query =~ s/::json,/::json, k,/r ],           'the arguments are not the columns', 'so is one for other columns');
    fails(['SELECT fairshare_survey(to_json(k), k) FROM single.jobs'], 'must be a constant',                'so is one that changes');

    my $survey = sql(on_shard(1), $query);
    is(sql(on_shard(1), 'CREATE TEMP TABLE rows AS ' . $query =~ s/public[.]fairshare_survey_agg//r, 'SELECT fairshare_survey_agg(fairshare_survey) FROM rows'),
        $survey, "the surveys of single rows add up to the shard's");

    my $beside = sub { ["SELECT fairshare_survey_agg(s::job_survey) FROM (VALUES (\$s\$$survey\$s\$), (\$s\$$_[0]\$s\$)) v (s)"] };
    fails($beside->($survey =~ s/"sums":.*/"sums":[]}/r),        'different plans',         'a survey with other sums is refused');
    fails($beside->($survey =~ s/"oddities":\[\K/["z|a",1,1],/r), 'is no oddity',            'so is an unknown oddity');
    fails($beside->($survey =~ s/"kinds":\[\K/["%"],/r),          'is no key',               'so is a broken key');
    fails($beside->($survey =~ s/"jobs":\K/-/r),                  'out of range for "jobs"', 'so is a negative count');
};

my @move = ('CREATE SCHEMA elsewhere', 'ALTER EXTENSION fairshare SET SCHEMA elsewhere');
sql(on_shard(2), @move);
fails([ 'SET search_path = by_hash, public', $present ], 'in the same schema as here', 'a shard with the extension in another schema is told');
sql('ALTER SERVER shard_2 OPTIONS (DROP extensions)');
is(ask('by_hash', \$answers), $single,           'a server without the option "extensions" gives the same answers');
is(sent(),                    'summaries, rows', '... but sends rows');

sql(@move, q{ALTER SERVER shard_2 OPTIONS (ADD extensions 'fairshare')});
is(ask('inherited, elsewhere', $october),                                 $single_october, 'both may have it in another schema');
is(scalar(grep { /^SELECT elsewhere[.]fairshare_survey_agg/ } asked(2)), 1,               '... and a summary travels');

crash($host{2});
my $down = 'could not connect to server "shard_2"';
fails([ 'SET search_path = inherited, public, elsewhere', $present ], $down, 'a shard that is down is an error');
fails([ 'SET search_path = public, elsewhere', $by_parts, "SELECT * FROM share_report($tree, " . merged($usage) . ')' ], $down, '... for the parts too');

done_testing();
