# shellcheck shell=sh disable=SC2154 # rows is set by run
# The limits of the functions that use those values.

# Each of these million patterns is tried, and compiled they would take over 4 GB.
holds compiled_patterns 100000 100000 "SELECT share_match(share_rules_agg(i, i::text,
    array_fill('[a]|' || i, ARRAY[10]) || (i || '-')), VARIADIC array_fill('a'::text, ARRAY[10]) || '100000-'::text) $rows"
limit dated_shares 10000 '54000 may be at most 100000000' 10000 \
	"SELECT cardinality(share_changes(json_agg(json_build_object('name', least(i, 10000)::text, 'weight', i, 'valid_from', to_timestamp(i))))) $rows"
limit grants 10000 '54000 more than 10000 grants' 1 \
	"SELECT count(used) FROM (SELECT share_usage_agg('a', i::text, 1), jsonb_agg(jsonb_build_object('share', 'a', 'status', i::text, 'from', to_timestamp(60 * i))) $rows) g (granted, dates),
    share_budget((SELECT share_tree_agg('a', NULL, 1)), (SELECT share_timeline_agg('a', 'epoch', NULL, 1, '[epoch,1970-01-08)', '1 min')), granted, '1970-01-08', options => jsonb_build_object('grants', dates))"
limit timeline_rows 694 '54000 the days have more than 1000000' 694 \
	"CREATE TEMP TABLE IF NOT EXISTS one_run (share, cpus, started, ended) AS VALUES ('a', 1, timestamptz '2019-01-01', timestamptz '2023-01-01');
    SELECT count(*) FROM fairshare_timeline('one_run', period => '2020-01-01..' || date '2020-01-01' + :n, options => '{\"bucket\": \"1min\", \"timezone\": \"UTC\"}')"
limit capacity 64 '54000 at most 64 resources' 64000 \
	"SELECT count(entitled) FROM (SELECT string_agg('r' || i || '=1000', ',')::resources $rows) c (capacity),
    (SELECT share_tree_agg(k::text, nullif(k / 10, 0)::text, k), share_resources_agg(k::text, 'queued', format('r%s=%s', 1 + k % 64, k)::resources)
        FROM generate_series(1, 1000) k) v (tree, usage), resource_entitlements(tree, usage, capacity)"
limit capacity_rows 1000000 '54000 shares times resources' 5000000 \
	"SELECT count(entitled) FROM (SELECT share_tree_agg(i::text, nullif(i / 100, 0)::text, 1 + i % 7),
    share_resources_agg(i::text, 'queued', make_resources(1 + i % 9, i % 1000, gpu => i % 2)) $rows) v (tree, usage),
    resource_entitlements(tree, usage, 'cpu=1000000,memory=100T,scratch=1T,gpu=100000,fpga=1')"
limit apportion 12000000 '54000 at most 12000000 rows' 100000007 \
	"SELECT sum(units) FROM (SELECT share_apportion(100000007, 1 + i % 1000 / 7::float8) OVER () $rows) a (units)"
limit nesting 32 '22023 nested too deeply' cpu=1 \
	"SELECT resource_ask('cpu=1', NULL, (repeat('{\"x\":', :n) || '1' || repeat('}', :n))::jsonb)"

few="(SELECT workload_agg(i, to_timestamp(i), i * interval '1 min', NULL, 100000 * i, 'a') FROM generate_series(1, 5) i)"
limit probabilistic_cpus 1000000 '54000 at most 1000000 cpus' '5|0' "SELECT jobs, unstarted FROM workload_summary($few, :n, 'probabilistic')"
limit probabilistic_window 1000000 '22023 is out of range' '5|0' \
	"SELECT jobs, unstarted FROM workload_summary($few, 500000, 'probabilistic', jsonb_build_object('window', :n))"

job="'a', 'a', 'epoch', NULL, NULL, '1 h'"
nodes="(SELECT resource_pool_agg('n' || k, format('cpu=8,gpu=1,labels=[%s]', ('{a100,h100,t4}'::text[])[1 + k % 3])::resources) FROM generate_series(1, 300) k)"
asks="'cpu=2,labels=[a100|h100,!spot]'"
limit plan_jobs 2000000 '54000 at most 2000000 jobs and tasks' 2000000 \
	"SELECT count(*) FROM schedule_plan($nodes, (SELECT schedule_jobs_agg(format('%s_[1-%s]', k, 200 + (k = 1)::int * (:n - 2000000)),
        'share-' || k, 'user-' || k, 'epoch', NULL, NULL, k * interval '1 min', $asks) FROM generate_series(1, 10000) k), 'epoch')"
for key in partitions qos; do
	limit "plan_$key" 10000 '54000 10000 partitions and 10000 QOS' 10000 \
		"SELECT count(*) FROM schedule_plan($nodes,
            (SELECT schedule_jobs_agg(i::text, $job, $asks, jsonb_build_object('partitions', ARRAY[i::text], 'qos', i::text)) $rows), 'epoch',
            options => jsonb_build_object('$key', (SELECT jsonb_object_agg(i, '{}'::jsonb) $rows)))"
done
limit plan_resources 59 '54000 at most 59 further resources' 1 \
	"SELECT count(*) FROM (SELECT resource_pool_agg('n', amounts::resources), schedule_jobs_agg('1', $job, amounts::resource_request)
        FROM (SELECT 'cpu=1,' || string_agg('r' || i || '=1', ',') $rows) r (amounts)) v (pool, jobs), schedule_plan(pool, jobs, 'epoch')"

forecast="FROM (SELECT resource_pool_agg('n', 'cpu=1')) p (pool), (SELECT schedule_jobs_agg(i::text, 'a', 'a', to_timestamp(i),
    CASE WHEN i < 60 THEN to_timestamp(i) END, CASE WHEN i < 60 THEN to_timestamp(i + 1) END, '1 h', 'cpu=1') FROM generate_series(1, 61) i) j (jobs)"
limit forecast_draws 10000 '22023 to 10000, not 10001' 2 \
	"SELECT count(p50) $forecast, schedule_forecast(pool, jobs, to_timestamp(61), options => jsonb_build_object('draws', :n))"
limit backtest_moments 10000 '22023 to 10000, not 10001' 1 \
	"SELECT count(*) $forecast, schedule_backtest(pool, jobs, '(,)', options => jsonb_build_object('moments', :n))"

# 60 jobs ran a year ago. Of those that wait, one starts now and all others later.
limit forecast_starts 5000 '54000 may be at most 50000000' 5001 \
	"SELECT count(p50) FROM schedule_forecast((SELECT resource_pool_agg('n', 'cpu=1')),
        (SELECT schedule_jobs_agg(i::text, 'a', 'a', CASE WHEN i < 0 THEN to_timestamp(i) ELSE '1971-01-01' END,
            CASE WHEN i < 0 THEN to_timestamp(i) END, CASE WHEN i < 0 THEN 'epoch'::timestamptz END, '1 min', 'cpu=1') FROM generate_series(-60, :n) i),
        '1971-01-01', options => jsonb_build_object('draws', 10000, 'planned', :n, 'policy', 'fcfs'))"

tree="(SELECT share_tree_agg(i::text, NULL, i) $rows)"
usage="(SELECT share_usage_agg(i::text, 'running', i) $rows)"
limit page_resources 16 '54000 at most 16 resources' t "SELECT length(share_page($tree, array_fill($usage, ARRAY[:n]),
    options => jsonb_build_object('resources', array_fill('{}'::jsonb, ARRAY[:n])))) > 0"
limit page_charts 48 '54000 at most 48 shares' t \
	"SELECT length(share_page($tree, NULL, ARRAY[(SELECT share_timeline_agg(i::text, to_timestamp(3600 * i), NULL, i, '[1970-01-01,1971-01-01)', '1 h') $rows)],
    jsonb_build_object('charts', ARRAY(SELECT i::text $rows)))) > 0"
limit page_groups 20000 '54000 more than the 20000' 20001 "SELECT count(*) FROM share_pages($tree, 1, ARRAY[$usage])"
limit page_replays 2000 '54000 at most 2000 replays' t \
	"SELECT length(schedule_replay_page(jsonb_agg(jsonb_build_object('scenario', i::text, 'mean_wait', i)))) > 0 $rows"

# A page cuts a name at 1,000 bytes, which is inside an ü here. It is UTF-8 even if the database knows no characters.
if chosen page_name; then
	sql -c "CREATE DATABASE ${database}_ascii TEMPLATE template0 ENCODING SQL_ASCII LOCALE 'C'"
	sql -d "${database}_ascii" -c 'CREATE EXTENSION fairshare' \
		-c "SELECT share_html(share_tree_agg('a' || repeat('ü', 600), NULL, 1), '{\"usage\":[]}')" >"$tmp/page"
	sql -c "DROP DATABASE ${database}_ascii"
	same 'the longest name on the page' 999 "$(LC_ALL=C grep -oE 'a(ü)+' "$tmp/page" | LC_ALL=C awk '{ if (length > most) most = length } END { print most }')"
	same 'the page is UTF-8' "$(cksum <"$tmp/page")" "$(iconv -f UTF-8 -t UTF-8 "$tmp/page" | cksum)"
fi
