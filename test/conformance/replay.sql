-- Every job starts at the second that the simulator pyss gives.
CREATE TABLE jobs (input text, job_id int, submit int, runtime int, estimate int, cpus int, user_id text);
CREATE TABLE starts (input text, line text);
\copy jobs FROM PROGRAM 'for f in kth ties; do sed "1d; s/^/$f,/" replay/$f/jobs.csv; done; sed "1d; s/^/kth-3000,/; 3001q" replay/kth/jobs.csv' (FORMAT csv)
\copy starts FROM PROGRAM 'for f in kth ties; do sed "s/^/$f\t/" replay/$f/starts.csv; done; sed "s/^/kth-3000\t/" replay/kth/starts-first-3000.csv'

CREATE TABLE expected AS
SELECT input, heading, split_part(s.line, ',', 1)::int AS job_id, split_part(s.line, ',', n::int)::bigint AS start
FROM starts h JOIN starts s USING (input), string_to_table(h.line, ',') WITH ORDINALITY c (heading, n)
WHERE h.line LIKE 'job_id%' AND s.line <> h.line AND n > 1;
ANALYZE expected;

WITH workloads AS MATERIALIZED (
    SELECT input, count(*) AS jobs, workload_agg(job_id, to_timestamp(submit), runtime * interval '1 s', estimate * interval '1 s', cpus, user_id) AS workload
    FROM jobs GROUP BY input),
replayed AS MATERIALIZED (
    SELECT input, heading, jobs, job_id, started
    FROM workloads JOIN (SELECT DISTINCT input, heading FROM expected) h USING (input),
         workload_replay(workload, CASE input WHEN 'ties' THEN 16 ELSE 100 END, split_part(heading, '/', 1), CASE split_part(heading, '/', 2)
             WHEN 'exact' THEN '{"predictor":"exact"}' WHEN 'estimate' THEN '{"corrector":"estimate"}'
             WHEN 'original' THEN '{"corrector":"estimate","repredict":true}' WHEN 'pyss' THEN '{"pyss":true}' END::jsonb))
SELECT agree(input || ', ' || heading, count(*), count(*) FILTER (WHERE started = to_timestamp(start)), min(jobs))
FROM expected FULL JOIN replayed USING (input, heading, job_id) GROUP BY input, heading ORDER BY input, heading;

-- The mean bounded slowdowns on KTH: pyss's, and that of probabilistic with its two faults mended.
SELECT agree('KTH''s slowdowns', count(*), count(*) FILTER (WHERE near(bounded_slowdown, known, 0.005)), 3)
FROM (VALUES ('easy', 92.73), ('easy++', 64.05), ('probabilistic', 68.17)) v (policy, known), workload_summary(
    (SELECT workload_agg(job_id, to_timestamp(submit), runtime * interval '1 s', estimate * interval '1 s', cpus, user_id) FROM jobs WHERE input = 'kth'), 100, policy);

-- On one node the machine of nodes starts them at the same seconds.
WITH sets AS MATERIALIZED (
    SELECT input, count(*) AS jobs, schedule_jobs_agg(job_id::text, user_id, user_id, to_timestamp(submit), to_timestamp(submit),
               to_timestamp(submit + runtime), estimate * interval '1 s', make_resource_request(cpus)) AS set
    FROM jobs WHERE input IN ('kth', 'ties') GROUP BY input)
SELECT agree(input || ' on one node, ' || heading, count(*), count(*) FILTER (WHERE started = to_timestamp(start)), min(jobs))
FROM (SELECT input, heading, jobs, job_id::int, started
      FROM sets, unnest('{fcfs,easy,sjbf,conservative}'::text[]) heading,
           schedule_replay((SELECT resource_pool_agg('one', total) FROM make_resources(CASE input WHEN 'ties' THEN 16 ELSE 100 END) total), set,
                           options => jsonb_build_object('policy', heading))) r
LEFT JOIN expected USING (input, heading, job_id) GROUP BY input, heading ORDER BY input, heading;

-- Forecasts on KTH under EASY, at 250 moments.
SELECT agree(format('KTH''s forecasts: %s against %s by the limits, %s%% in the band', median_error, limits_median_error, round(100 * within_band)),
             1, (median_error <= limits_median_error / 2 AND within_band BETWEEN 0.72 AND 0.88)::int, 1)
FROM schedule_backtest((SELECT resource_pool_agg('one', 'cpu=100')), (
    SELECT schedule_jobs_agg(job_id::text, user_id, user_id, to_timestamp(submit), to_timestamp(start), to_timestamp(start + runtime),
                             estimate * interval '1 s', make_resource_request(cpus))
    FROM jobs JOIN expected USING (input, job_id) WHERE (input, heading) = ('kth', 'easy')), '(,)', options => '{"moments": 250}');
