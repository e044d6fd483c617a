#!/usr/bin/perl
# A backend's memory stays flat over many calls: within one query, and across statements.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(sql);

plan(skip_all => 'the sanitizer holds on to memory') if $ENV{ASAN_OPTIONS};

# Caches are full after the first calls. Over so many more, a leak of 30 bytes a call must show.
my ($FIRST, $MORE) = (4000, 10_000);
my $MOST_KILOBYTES = 30 * $MORE / 1024;

# Each call's input depends on i, so that nothing is folded or remembered.
my @calls = split /\n/, <<'SQL';
share_percent(share_tree_set(share_tree, 'ana', i), 'ana')
(SELECT count(*) FROM share_report(share_tree, share_usage, i))
(SELECT count(*) FROM share_entitlements(share_tree, share_usage, i))
(SELECT share_usage_agg(i::text, 1e-30 * k) FROM generate_series(1, 2) k)
(SELECT share_resources_agg(i::text, 'running', resources, 1e-30 * k) FROM generate_series(1, 2) k)
(SELECT count(*) FROM resource_report(share_tree, share_resources, make_resources(i, i)))
(SELECT count(*) FROM resource_entitlements(share_tree, share_resources, make_resources(i, i)))
share_match(replace(share_rules::text, 'a|b', 'a|' || i)::share_rules, 'a', '')
resource_fit_count((SELECT resource_pool_agg(k::text, make_resources(i)) FROM generate_series(1, 2) k), 'cpu=1')
(SELECT count(*) FROM resource_stranded(resource_pool, ARRAY[make_resource_request(i)]))
(SELECT count(*) FROM resource_fit_job(resource_pool, make_resource_request(i), 'a'))
(SELECT count(*) FROM resource_place(resource_pool, ARRAY[make_resource_request(i % 9)]))
(SELECT count(*) FROM share_history(share_tree, share_timeline, i))
work_ratio(work_allocate('{"items":[]}', i, 'a', 'b', 'c', 1, 1), 'a', 'b')
duration_sample(duration_model, 'b', i, i)
(SELECT mean_wait FROM workload_summary(workload, 1 + i % 3))
(SELECT schedule_jobs_agg(k::text, 'a', 'b', to_timestamp(i), NULL, NULL, '1 h', resource_request, '{"qos":"a"}') FROM generate_series(1, 2) k)
(SELECT count(*) FROM schedule_plan(resource_pool, schedule_jobs, to_timestamp(i % 9000)))
cpu_snapshot_free(cpu_snapshot, i, 'epoch')
(SELECT count(*) FROM sacct_jobs(E'JobID|AllocTRES\n' || i || '|cpu=1'))
(SELECT count(*) FROM read_jobs(E'share,start,cores\nana,2026-01-01,' || i))
(SELECT count(*) FROM read_shares(E'name,parent,weight\nana,,' || i))
(SELECT count(*) FROM read_nodes(E'node,cpus,memory\nc01,' || i || ',1G'))
usage_period('last-month', to_timestamp(i), 'Europe/Zurich')
job_share(share_tree, i::text, 'ana', 'batch')
SQL

sql('\i test/data/values.sql', <<'SQL');
CREATE FUNCTION kilobytes() RETURNS bigint RETURN substring(pg_read_file('/proc/self/status') FROM 'RssAnon:\s*(\d+)')::bigint
SQL

# The query must give the count too, or the planner leaves out the call.
sub growth_by {
    my ($call, $first) = @_;
    my $final = $first + $MORE;

    return (split /[|]/, sql(<<"SQL"))[0];
SELECT max(used) FILTER (WHERE i = $final) - max(used) FILTER (WHERE i = $first), count(result)
FROM (SELECT i, $call AS result, CASE WHEN i IN ($first, $final) THEN kilobytes() END AS used
      FROM (SELECT *, generate_series(1, $final) AS i FROM samples) s OFFSET 0) c
SQL
}

cmp_ok(growth_by(q{pg_notify('kept', i::text)}, $FIRST), '>', $MOST_KILOBYTES, 'a call that keeps a few bytes is found');
cmp_ok(growth_by($_, $FIRST), '<=', $MOST_KILOBYTES, "nothing is left of $_") for @calls;
cmp_ok(growth_by(q{share_match(share_rules, i::text, '')}, 50_000), '<=', $MOST_KILOBYTES, 'share_match remembers only so many values');

sql(<<"SQL");
CREATE FUNCTION growth() RETURNS bigint LANGUAGE plpgsql AS \$\$
DECLARE
    before bigint;
BEGIN
    FOR i IN 1 .. $FIRST + $MORE LOOP
        PERFORM share_match(share_rules, 'a', ''), resource_fit_count(resource_pool, 'cpu=1') FROM samples;
        IF i = $FIRST THEN before := kilobytes(); END IF;
    END LOOP;
    RETURN kilobytes() - before;
END \$\$
SQL
cmp_ok(sql('SELECT growth()'), '<=', $MOST_KILOBYTES, 'nothing is left of a statement');

done_testing();
