# shellcheck shell=sh disable=SC2154 # rows is set by run
# The limits of the stored types but schedule_jobs. The rows are like a large site's: many names, fractions, and times to the microsecond.

stored tree_shares 5000000 '54000 at most 5000000 shares' \
	"SELECT share_tree_agg('share-' || i, 'share-' || nullif(i / 50, 0), 1 + i % 70 / 10::float8, (ARRAY['{\"user\":true}',
        '{\"min\":1,\"max\":64.5,\"priority\":3}', '{\"resources\":{\"gpu\":{\"min\":1,\"max\":8},\"memory\":{\"max\":\"64G\"}}}']::jsonb[])[1 + i % 3]) $rows" \
	5000000 "SELECT count(*) FROM restored, share_report(value, '{\"usage\":[]}')"
stored tree_levels 2000 '54000 at most 2000 levels' \
	"SELECT share_tree_agg(format('größe \"%s\\%s\"', i, k), CASE WHEN i > 1 THEN format('größe \"%s\\1\"', i - 1) END, k) $rows, generate_series(1, 3) k" \
	2000 "SELECT max(depth) FROM restored, share_nodes(value)"
stored tree_bounds 1000 '54000 bounds for at most 1000 resources' \
	"SELECT share_tree_agg(k::text, NULL, 1, options) FROM generate_series(1, 100) k, (SELECT jsonb_build_object('resources',
        jsonb_object_agg('license/' || i, jsonb_build_object('min', i, 'lend', 0.001, 'max', 9223372036854775.807))) $rows) o (options)" \
	100 "SELECT count(*) FROM restored, share_nodes(value)"

# These three have no limit but that of any value. The first two are as large as a report can take them.
stored usage 5000000 '' \
	"SELECT share_usage_agg('share-' || i, ('{running,pending,completed}'::text[])[1 + i % 3], i / 10::float8) $rows" \
	5000000 "SELECT count(*) FROM restored, share_usage_rows(value)"
stored resource_usage 1000000 '' \
	"SELECT share_resources_agg('share-' || i, ('{running,pending}'::text[])[1 + i % 2],
        'cpu=4,memory=1500M,scratch=1G,gpu:a100=1', i / 10::float8) $rows" \
	1000000 "SELECT count(DISTINCT share) FROM restored, share_resources_rows(value)"
stored duration_model 1000000 '' \
	"SELECT duration_model_agg('operation-' || i, i / 7::float8 + k, 'lognormal') $rows, generate_series(1, 2) k" \
	t "SELECT duration_sample(value, 'operation-' || :n, 0, 0) > 0 FROM restored"
stored duration_seconds 100 '22023 from 0 to 1e+100' \
	"SELECT duration_model_agg('a', seconds, 'lognormal') FROM (VALUES (1e-100), (('1e' || :n)::float8)) v (seconds)" \
	t "SELECT duration_sample(value, 'a', 0, 0) >= 0 FROM restored"

# A rule has a pattern of its own, which is compiled, some plain text of its own, and patterns that others have too.
stored rules 100000 '54000 limit of 100000 rules' \
	"SELECT share_rules_agg(i, 'share-' || i, ARRAY['g' || i || '_(mc|data)[0-9]+', 'user' || i || '-'] || array_fill('(gpu|cpu)_[a-z]{1,' || 1 + i % 9 || '}', ARRAY[30])) $rows" \
	share-100000 "SELECT share_match(value, VARIADIC '{g100000_mc26,user100000-}' || array_fill('gpu_a'::text, ARRAY[30])) FROM restored"
stored rule_patterns 32 '54000 of 32 patterns each' \
	"SELECT share_rules_agg(1, 'a', ARRAY(SELECT '(\\d{1,20}\"){1,' || i || '}' $rows))" \
	a "SELECT share_match(value, VARIADIC array_fill('26\"'::text, ARRAY[:n])) FROM restored"

# One share changes in every bucket, and 10,000 others take turns.
buckets='54000 has more than 1000000'
runs="$rows, LATERAL (VALUES ('all'), ('share-' || i % 10000)) v (share)"
stored timeline_seconds 1000000 "$buckets" \
	"SELECT share_timeline_agg(share, to_timestamp(i - 0.9::float8), to_timestamp(i - 0.1::float8), 0.1 * (1 + i % 7),
        tstzrange('epoch', to_timestamp(:n)), '1 s') $runs" \
	2000000 "SELECT count(*) FROM restored, share_timeline_rows(value)"
stored timeline_days 1000000 "$buckets" \
	"SELECT share_timeline_agg(share, to_timestamp(86400::float8 * i - 50000), to_timestamp(86400::float8 * i - 40000), 0.1 * (1 + i % 7),
        tstzrange('1970-01-01 00:00+01', (date '1970-01-01' + :n)::timestamp AT TIME ZONE 'Europe/Zurich'), '1 day', 'Europe/Zurich') $runs" \
	2000000 "SELECT count(*) FROM restored, share_timeline_rows(value)"
stored timeline_joined 1000000 "$buckets" \
	"SELECT sum(part) FROM (SELECT share_timeline_agg('all', 'epoch', NULL, i % 7 + 1, tstzrange(to_timestamp(i - 1), to_timestamp(i)), '1 s')
        $rows GROUP BY i ORDER BY i % 1000) p (part)" \
	1000000 "SELECT count(*) FROM restored, share_timeline_rows(value)"
stored timeline_cuts 1000000 "$buckets" \
	"SELECT share_timeline_agg('all', 'epoch', NULL, 0.1, '[epoch,1971-01-01)', '1 year', 'UTC',
        ARRAY(SELECT to_timestamp(i + i % 7 / 7::float8) $rows WHERE i < :n))" \
	1000000 "SELECT count(*) FROM restored, share_timeline_rows(value)"

# No two nodes are alike. Every fourth has an a100 or h100, and of those every third is a spot node.
stored pool 1000000 '54000 at most 1000000 nodes' \
	"SELECT resource_pool_agg('node-' || i, format('cpu=%s,memory=%sM,gpu=[0,1,2,3],gpu:t%s=4,license/x=1,version=v2,labels=[%s,%s,rack%s,avx512,ib,el9,nvme]',
        16 + i % 48, 4096 + i, i % 5, ('{a100,v100,t4,l4,h100,k80,p100,a40}'::text[])[1 + i % 8], CASE i % 3 WHEN 0 THEN 'spot' ELSE 'owned' END, i / 40)::resources) $rows" \
	166667 "SELECT resource_fit_count(value, 'cpu=2..8,memory=4G,gpu=1,labels=[a100|h100,!spot]') FROM restored"

amounts="string_agg('license/' || i || '=' || i || '.001', ',')"
further='54000 at most 1000 further resources'
for type in resources resource_request; do
	stored "${type}_names" 1000 "$further" "SELECT ('cpu=1,memory=1B,scratch=1K,gpu=0.5,' || $amounts)::$type $rows" \
		1000.001 "SELECT resource_amount(value, 'license/1000') FROM restored"
	stored "${type}_bytes" 7 '22003 is out of range' "SELECT ('memory=922337203685477580' || :n || 'B')::$type" \
		memory=9223372036854775807B 'TABLE restored'
	stored "${type}_thousandths" 7 '22003 is out of range' "SELECT ('cpu=9223372036854775.80' || :n)::$type" \
		cpu=9223372036854775.807 'TABLE restored'
done
stored resources_gpu_id 2147483647 '22P02 not from 0 to 2147483647' "SELECT ('gpu=[0,' || :n || ']')::resources" \
	'gpu=[0,2147483647]' 'TABLE restored'
stored resources_sum 1000 "$further" "SELECT sum(('license/' || i || '=1')::resources) $rows" \
	1 "SELECT resource_amount(value, 'license/1000') FROM restored"
stored resource_usage_names 1000 "$further" \
	"SELECT share_resources_agg(k::text, 'running', value, 0.1) FROM generate_series(1, 100) k,
        (SELECT ('cpu=1,memory=1B,scratch=1K,gpu=0.5,' || $amounts)::resources $rows) v (value)" \
	100400 "SELECT count(*) FROM restored, share_resources_rows(value)"
labels='54000 at most 1000 labels'
stored resources_labels 1000 "$labels" "SELECT resource_offer(make_resources(labels => array_agg('größe ' || i)), '{batch}') $rows WHERE i < :n" \
	t "SELECT value @> 'labels=[größe 999]' FROM restored"
stored resource_request_labels 1000 "$labels" "SELECT make_resource_request(labels => array_agg(format('a%s|b%1\$s|!c%1\$s', i))) $rows" \
	't|f' "SELECT resource_fits('labels=[b1000,c1000]', value), resource_fits('labels=[c1000]', value) FROM restored"

stored work_plan 1000000 '54000 at most 1000000 items' \
	"SELECT work_plan_agg(i % 1000, 'item-' || i, 'algorithm-' || i % 100, 'kind-' || i, i, 3) $rows" \
	3000000 "SELECT work_remaining(value) FROM restored"

# Jobs come a second apart and none takes over 2,000 s or 64 cpus, so all start at once.
stored workload 12000000 '54000 at most 12000000 jobs' \
	"SELECT workload_agg(100000000 + i, to_timestamp(1767225600 + i), (1 + i % 2000) * interval '1 s', '1 day', 1 + i % 64,
        'user-' || i % 100000, 'share-' || i % 10000) $rows" \
	'12000000|0' "SELECT jobs, max_wait FROM restored, workload_summary(value, 128000, 'fcfs')"
for large in runtime estimate cpus; do
	stored "workload_$large" 2147483647 '22023 job 1 has' \
		"SELECT workload_agg(1, 'epoch', runtime * interval '1 s', estimate * interval '1 s', cpus, 'a')
            FROM jsonb_to_record('{\"runtime\":1,\"estimate\":1,\"cpus\":1}' || jsonb_build_object('$large', :n)) j (runtime bigint, estimate bigint, cpus bigint)" \
		1 "SELECT jobs FROM restored, workload_summary(value, :n)"
done

# No two runs start or end together, and three overlap. With the times spelt out, the text would pass 1 GB.
stored snapshot 12000000 '54000 at most 12000000 runs' \
	"SELECT cpu_snapshot_agg(timestamptz '2026-01-01 00:00:00.000001+00' + i * interval '1 s',
        timestamptz '2026-01-01 00:00:02.500001+00' + i * interval '1 s', 5000000) $rows" \
	1 "SELECT cpu_snapshot_free(value, 15000001, '2026-01-01 00:01:00.25+00') FROM restored"
stored snapshot_cpus 2147483647 '22023 from 0 to 2147483647' \
	"SELECT cpu_snapshot_agg(to_timestamp(i), NULL, :n) FROM generate_series(1, 1000) i" \
	2147483647000 "SELECT max(cpus) FROM restored, cpu_snapshot_slices(value)"

# This value is small, but each job's text has the owner's name.
if chosen text; then
	refused 1100 '54000 Cannot enlarge string buffer' "COPY (SELECT workload_agg(i, 'epoch', '1 s', NULL, 1, repeat('a', 1000000), 'a') $rows) TO STDOUT"
fi
