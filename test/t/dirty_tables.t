#!/usr/bin/perl
# The rows that users' own tables have: estimates, missing starts, stray spaces and words that nobody knows.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(run sql);

my $role    = "leader_$$";
my $october = q{period => '2026-10', options => '{"now": "2026-10-11", "timezone": "UTC"}'};

# What a query prints, and its messages, when the jobs are these rows of share, status, cores, started and ended.
sub over {
    my ($rows, $query) = @_;
    sql('TRUNCATE jobs', "INSERT INTO jobs VALUES $rows");
    my $result = run(qw(psql -XqAt -c), $query);
    return $result->{out} =~ s/\n\z//r, $result->{err};
}

sql(
    q{CREATE TABLE shares (name, parent, weight) AS VALUES ('a', NULL, 1), ('hidden', NULL, 1)},
    q{CREATE TABLE nodes (name, cpus, memory) AS VALUES ('n1', 8, '1G')},
    q{CREATE TABLE grants (share, amount) AS VALUES ('a', 1000)},
    'CREATE TABLE jobs (share text, status text, cores int, started timestamptz, ended timestamptz)',
);

my $used    = "SELECT executing, pledged FROM fairshare_report($october) WHERE name = 'a'";
my $running = q{('a', 'running', 2, '2026-10-02Z', NULL)};
for my $day (5, 20) {
    my $rows = "$running, ('a', 'pending', 4, '2026-10-${day}Z', '2026-10-22Z')";

    is((over($rows, $used))[0], 2 * 9 * 24 . q{|} . 4 * 10 * 24, "an estimate for day $day is no use, and does not stretch the period");
    is((over($rows, "SELECT used FROM fairshare_budget($october) WHERE name = 'a'"))[0], 2 * 9 * 24, '... and spends no grant');
}
is(sql(q{SELECT usage_seconds(s, job_ended('pending', s, s + '1 day', NULL, now()), '(,)') FROM (VALUES (timestamptz '2026-10-05')) v (s)}),
    0, '... nor in the parts');

my $no_start = q{('a', 'running', 4, NULL, NULL), ('a', 'done', 4, NULL, '2026-10-03Z')};
my $harmless = q{('a', 'cancelled', 4, NULL, '2026-10-03Z'), ('a', 'pending', 4, NULL, NULL), ('a', 'done', 4, NULL, '2026-09-03Z')};
like((over("$running, $no_start, $harmless", $used))[1], qr/\b2 jobs left out: ran, but with no start/, 'a run without a start is told of');

# A run that ends before it starts stops a period that lies between the two times, or has either of them.
sql(q{CREATE VIEW spelt AS SELECT share, status, cores, started::text, ended::text FROM jobs});
for my $case (
    [ jobs  => '2026-11-05', '2026-10-05', 1 ],
    [ jobs  => '2026-10-05', '1900-01-01', 1 ],
    [ spelt => '2026-10-05', '2026-09-05', 1 ],
    [ spelt => '2026-11-05', '2026-09-05', 1 ],
    [ spelt => '2026-09-06', '2026-09-05', 0 ],
    [ jobs  => '2026-11-06', '2026-11-05', 0 ],
    )
{
    my ($table, $start, $end, $stops) = @{$case};
    my ($out, $err) = over("('a', 'done', 1, '2026-10-02Z', '2026-10-03Z'), ('a', 'done', 1, '${start}Z', '${end}Z')",
        qq{SELECT executing FROM fairshare_report('$table', period => '2026-10', options => '{"now": "2026-12-01", "timezone": "UTC"}') WHERE name = 'a'});
    is($err =~ /before its start/ ? 'refused' : $out, $stops ? 'refused' : 24, "$table: a run from $start to $end");
}

my $present = q{SELECT name, executing FROM fairshare_report() WHERE executing > 0};
is((over(q{('a ', ' Running ', 4, NULL, NULL)}, $present))[0], 'a|4', 'spaces around a name do not count');
like((over(q{('a', 'bogus', 4, NULL, NULL)}, $present))[1], qr/no job counts as executing or queued.*"bogus"/, 'a report that knows no status says so');

sql(q{CREATE VIEW fine AS SELECT 'a' AS share, 4 AS cores, 1790899200000 AS started, 1790902800000 AS ended});
like((over($running, "SELECT * FROM fairshare_report('fine', $october)"))[1], qr/ERROR: .*after the year 9999/, 'milliseconds are refused');

sql(q{CREATE VIEW listed AS SELECT 'a' AS share, 'running' AS status, 'cpu=2' AS allocation, 4 AS gpus},
    q{CREATE VIEW unnamed AS SELECT 'a' AS share, 'running' AS status, 2 AS cpus, 'cpu=2' AS allocation, 4 AS gpus_given},
    q{CREATE VIEW odd AS SELECT 1 AS raw_id, 1 AS tasks, interval '1 h' AS elapsed, 7 AS details, * FROM jobs});
like((over($running, "SELECT * FROM fairshare_report('$_', resource => 'gpu')"))[1], qr/1 job counted without GPUs/, "$_: GPUs that are not read")
    for qw(listed unnamed);
is((over($running, $present =~ s/[(][)]/('odd')/r))[0], 'a|2', 'details that are no JSON are passed over');

sql(q{CREATE VIEW totals AS SELECT share_usage_agg(share, status, cores) AS usage FROM jobs});
like((over($running, "SELECT * FROM fairshare_report('totals', $october)"))[1], qr/without the arguments period and resource, and the options "partition"/,
    'a refusal in SQL names no flag of the command');

sql("CREATE ROLE $role", <<'SQL');
CREATE FUNCTION own(period text) RETURNS float8 SECURITY DEFINER
RETURN (SELECT executing FROM fairshare_report('jobs', 'shares', 'nodes', period, under => 'a'))
SQL
my $reversed = q{('hidden', 'done', 1, '2026-10-03Z', '2026-10-02Z')};
my $error    = (over($reversed, "SET ROLE $role; SELECT own('2026-10')"))[1];
like($error, qr/may concern other shares/, "a leader's function fails for a bad row of another share");
unlike($error, qr/hidden|2026-10-0/, '... and tells nothing of it');
like((over($reversed, "SET ROLE $role; SELECT own('soon')"))[1], qr/"soon"/, '... but names a bad period');
like((over($reversed, "SET ROLE $role; SELECT own('2026-10-02..2026-10-01')"))[1], qr/is empty/, '... or an empty one');
like((over($reversed, "SELECT * FROM fairshare_report(under => 'a', $october)"))[1], qr/hidden.*before its start/, '... and the owner is told');
sql(q{CREATE FUNCTION loose() RETURNS bigint SECURITY DEFINER RETURN (SELECT count(*) FROM fairshare_report('jobs', 'shares'))});
like((over($running, "SET ROLE $role; CREATE TEMP VIEW nodes AS SELECT 'n' AS name, 1 AS cpus; SELECT loose()"))[1],
    qr/does not take the temporary "nodes"/, "the caller's own view does not run with the definer's rights");

sql('ALTER TABLE jobs ENABLE ROW LEVEL SECURITY', q{CREATE POLICY own ON jobs USING (share = 'a')},
    q{CREATE FUNCTION all_jobs() RETURNS SETOF jobs LANGUAGE sql AS 'TABLE jobs'}, 'CREATE VIEW behind AS SELECT * FROM all_jobs()',
    'CREATE TABLE owned (account text, owner text, status text, cores int)',
    "GRANT SELECT ON jobs, behind, shares, nodes TO $role", "GRANT SELECT (account, status, cores) ON owned TO $role");
like((over($running, "SET ROLE $role; SELECT * FROM fairshare_report('behind')"))[1], qr/row-level security/, 'row security behind a function');
like((over($running, "SET ROLE $role; SELECT * FROM fairshare_report('owned')"))[1], qr/permission denied/, 'a hidden owner would change the shares');
sql("DROP OWNED BY $role", "DROP ROLE $role");

done_testing();
