#!/usr/bin/perl
# Every answer is the same wherever it is asked: with few rights, under odd names, in parallel, on a standby,
# from pg_cron and through a pooler. Where row security hides jobs, there is none.
use strict;
use warnings;

use File::Copy qw(copy);
use Test::More;

use Fairshare::Clock   qw(ZONE wall);
use Fairshare::Server  qw(as_server control eventually server_folder start_standby);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(provide);
use Fairshare::Test    qw(fairshare output run sql write_file);

my $site   = random_site(seed => seed(), jobs => 150, several => 1);
my $schema = provide('plain table', $site, 'plain')->{schema};
my $role   = "leader_$$";
my $quiet  = 'SET client_min_messages = error';

sql("ALTER DATABASE $ENV{PGDATABASE} SET search_path = $schema, public",
    "CREATE TABLE $schema.grants AS SELECT 'physics' AS share, 5000 AS amount",
    "CREATE TABLE $schema.prices AS SELECT 'cpu' AS resource, 0.02 AS price", "CREATE ROLE $role");

# What a function needs beyond the tables, as its arguments and its options.
my $waiting = sql(q{SELECT min(id) FROM jobs WHERE status = 'PENDING'});
my %needs   = (
    why    => [ "job_id => '$waiting',",             q{} ],
    page   => [ q{answer => 'report',},              q{} ],
    pages  => [ q{answer => 'report', split => 1,},  q{} ],
    replay => [ q{},                                 ', "cpus": 32, "policies": "easy"' ],
    tune   => [ q{},                                 ', "target": "physics=30"' ],
);
my @functions = split /\n/, sql(<<'SQL');
SELECT substr(proname, 11) FROM pg_proc
WHERE proname ~ '^fairshare_' AND 'jobs' = ANY (proargnames[:pronargs]) AND proname !~ 'versus|backtest' ORDER BY 1
SQL

sub query_of {
    my ($function, $where, $tables) = @_;
    my ($arguments, $options) = @{ $needs{$function} // [ q{}, q{} ] };
    return sprintf q{SELECT '%s', md5(string_agg(regexp_replace(r::text, 'Made at [-0-9]+ [:0-9]+', ''), '')) FROM %sfairshare_%s(%s %s options => '{"now": "%s", "timezone": "%s"%s}') r},
        $function, $where // q{}, $function, $arguments, $tables // q{}, wall($site->{now}), ZONE, $options;
}

# A line for each answer, after these statements.
sub answers {
    my ($before, @where) = @_;
    return sql($quiet, 'SET timezone = UTC', @{$before}, map { query_of($_, @where) } @functions);
}

my @command  = ('report', '--now', wall($site->{now}), '--timezone', ZONE, qw(--period 2026-10 --resource cpu --resource gpu --format csv));
my $expected = answers([]);
my $printed  = output(@command);
like($expected, qr/^report[|]\w{32}$/m, 'there are answers');

my @parallel = map { "SET $_ = 0" } qw(parallel_setup_cost parallel_tuple_cost min_parallel_table_scan_size);
is(answers(\@parallel), $expected, 'in parallel');
my $plans = run('psql', '-X', map { ('-c', $_) } @parallel, q{LOAD 'auto_explain'}, 'SET auto_explain.log_min_duration = 0',
    'SET auto_explain.log_nested_statements = on', 'SET auto_explain.log_level = notice', query_of('history'))->{err};
like($plans, qr/Partial Aggregate.*Parallel Seq Scan on jobs.*Filter:.*ended/s, '... which the plan is, with the period as its filter');

sql("GRANT USAGE ON SCHEMA $schema TO $role", "GRANT SELECT ON shares, nodes, grants, prices TO $role");
like(run(qw(psql -X -c), "SET ROLE $role", '-c', query_of('report'))->{err}, qr/permission denied for table jobs/, 'without the right to read');
sql('ALTER TABLE jobs ADD COLUMN command text', "GRANT SELECT (@{[ sql(<<'SQL') ]}) ON jobs TO $role");
SELECT string_agg(attname, ', ') FROM pg_attribute WHERE attrelid = 'jobs'::regclass AND attnum > 0 AND attname <> 'command'
SQL
is(answers([ "SET ROLE $role", 'SET default_transaction_read_only = on' ]), $expected, 'with the right to read only the columns that matter');

sql('ALTER TABLE jobs ENABLE ROW LEVEL SECURITY', q{CREATE POLICY own ON jobs USING (share ~ '^physics')},
    'CREATE VIEW seen WITH (security_invoker) AS SELECT share, status, cpus FROM jobs', "GRANT SELECT ON seen TO $role");
for my $query (q{SELECT 'view' FROM fairshare_report(jobs => 'seen')}, map { query_of($_) } @functions) {
    my ($name) = $query =~ /'(\w+)'/;
    like(run(qw(psql -X -c), "SET ROLE $role", '-c', $query)->{err}, qr/row security may hide rows of jobs/, "under row security: $name");
}
sql(<<"SQL");
CREATE FUNCTION own_ratio() RETURNS float8 SECURITY DEFINER
RETURN (SELECT ratio FROM fairshare_report('jobs', 'shares', 'nodes', under => 'physics') WHERE name = 'physics')
SQL
is(sql($quiet, "SET ROLE $role", 'SELECT own_ratio()'), sql($quiet, q{SELECT ratio FROM fairshare_report() WHERE name = 'physics'}),
    '... but a function gives the leader a true row');
sql('DROP VIEW seen', 'DROP FUNCTION own_ratio', 'ALTER POLICY own ON jobs USING (true)');
is(answers(["SET ROLE $role"]), $expected, '... and a policy that hides nothing is no obstacle');
sql('ALTER TABLE jobs DISABLE ROW LEVEL SECURITY', "DROP OWNED BY $role", "DROP ROLE $role");

# Nothing of the user's may stand in for what an answer's query names.
my $odd = q{"a ""b"".c'; DROP TABLE jobs --"};
sql(
    "CREATE SCHEMA $odd", 'CREATE SCHEMA "Own"', 'ALTER EXTENSION fairshare SET SCHEMA "Own"',
    qq{CREATE VIEW $odd.$odd AS SELECT *, cpus AS "cpus"" \$1 %s" FROM jobs},
    "CREATE DOMAIN $odd.text AS integer", "CREATE DOMAIN $odd.timestamptz AS integer",
    "CREATE FUNCTION $odd.never(timestamptz, timestamptz) RETURNS boolean RETURN false",
    map { "CREATE OPERATOR $odd.$_ (FUNCTION = $odd.never, LEFTARG = pg_catalog.timestamptz, RIGHTARG = pg_catalog.timestamptz)" } qw(<= >= =),
);
is(answers([], '"Own".'), $expected, 'with the extension in a schema that is not on the path');
is(output(@command),      $printed,  '... also by the command');
my $named = "jobs => '" . ("$odd.$odd" =~ s/'/''/gr) . q{',};
is(sql($quiet, 'SET timezone = UTC', "SET search_path = $odd, pg_catalog, $schema", query_of('history', '"Own".', $named) =~ s/::text/::pg_catalog.text/r),
    ($expected =~ /^(history.*)/m)[0], 'under hostile names');
is(output(@command, '--jobs-table', "$odd.$odd", '--column', 'amount=cpus" $1 %s'), $printed, '... also by the command');
sql($quiet, "DROP SCHEMA $odd CASCADE", 'ALTER EXTENSION fairshare SET SCHEMA public');

my @of_file = ('--jobs', write_file('runs.csv', 'share,cpus,gpus,started,ended', map { "physics,$_,1,2026-10-01,2026-10-02" } 1 .. 200_000));
my $of_file = output(@command, @of_file);
my $standby = start_standby();
{
    local $ENV{PGHOST} = $standby;
    is(sql('SELECT pg_is_in_recovery()'), 't',       'a standby');
    is(answers([]),                       $expected, '... answers');
    is(output(@command, @of_file),        $of_file,  '... also of a file');
}

SKIP: {
    my ($libraries, $shared) = map { run($ENV{PG_CONFIG} // 'pg_config', $_)->{out} =~ /(.*)/ } qw(--pkglibdir --sharedir);
    my ($major) = $libraries =~ m{^/usr/lib/postgresql/(\d+)/} or skip('pg_cron comes only for the system\'s PostgreSQL', 1);
    is(run('scripts/need', "$libraries/pg_cron.so=postgresql-$major-cron")->{status}, 0, 'pg_cron is there');

    my ($own_libraries, $own_shared) = split /\n/, sql(q{SELECT setting FROM pg_config WHERE name IN ('PKGLIBDIR', 'SHAREDIR') ORDER BY name});
    copy("$libraries/pg_cron.so", $own_libraries);
    copy($_, "$own_shared/extension") for glob "$shared/extension/pg_cron*";
    chmod oct 644, "$own_libraries/pg_cron.so", glob "$own_shared/extension/pg_cron*";

    local $ENV{PGHOST} = $standby;
    my @cron = ('shared_preload_libraries=pg_cron', "cron.database_name=$ENV{PGDATABASE}", 'cron.use_background_workers=on', 'timezone=UTC');
    control($standby, 'promote');
    control($standby, $_, @cron) for qw(stop start);
    sql('CREATE EXTENSION pg_cron', 'CREATE TABLE nightly (answer text, digest text)',
        'SELECT cron.schedule($$@reboot$$, $job$INSERT INTO nightly ' . join(' UNION ALL ', map { query_of($_) } @functions) . '$job$)');
    control($standby, $_, @cron) for qw(stop start);
    eventually(sub { sql(q{SELECT count(*) FROM cron.job_run_details WHERE status IN ('succeeded', 'failed')}) });
    is(sql('SELECT * FROM nightly ORDER BY answer'), $expected, 'from pg_cron');
}

{
    local $ENV{PATH} = "$ENV{PATH}:/usr/sbin";
    is(run(qw(scripts/need pgbouncer))->{status}, 0, 'pgbouncer is there');

    my $pooler = server_folder();
    my @settings = (
        '[databases]', "* = host=$ENV{PGHOST}", '[pgbouncer]', "unix_socket_dir = $pooler", 'listen_port = 5432', 'auth_type = trust',
        'auth_file = users', 'pool_mode = transaction', 'default_pool_size = 1', 'pidfile = pid', 'logfile = log',
    );
    as_server($pooler, 'sh', '-c', 'echo \'"postgres" ""\' >users && printf "%s\n" "$@" >settings && pgbouncer -dq settings', 'sh', @settings);

    local $ENV{PGHOST} = $pooler;
    my $own_settings = q{SELECT string_agg(name || setting, ' ') FROM pg_settings WHERE source = 'session' AND name !~* 'application_name|encoding'};
    eventually(sub { run('pg_isready')->{status} == 0 });
    is(output(@command, @of_file), $of_file, 'through a pooler');
    is(sql($own_settings),         q{},      '... whose next client gets no setting of ours');
}

done_testing();
