\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\pset tuples_only on
-- The partition own lies over spare and keep. The QOS high pre-empts low and mid. Running jobs began ten minutes ago.
CREATE FUNCTION pg_temp.site(preemption jsonb, more jsonb DEFAULT '{}') RETURNS jsonb
RETURN '{"policy": "slurm", "partitions": {"spare": {"default": true}, "keep": {}, "own": {"tier": 10}},
         "qos": {"low": {"priority": 1}, "mid": {"priority": 5}, "high": {"priority": 9}}}'::jsonb || jsonb_build_object('preemption', preemption) || more;
CREATE FUNCTION pg_temp.told(pool resource_pool, options jsonb, VARIADIC jobs pg_temp.job[]) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(concat(id, '@' || round(start::numeric, 1), ':' || array_to_string(nodes, '+'), '(' || reason || ')',
                             ' ' || substring(detail FROM '(?:To start|Once it).*')), ' | ') FROM pg_temp.plan(pool, options, VARIADIC jobs) $$;
\set one 'pg_temp.pool(''n1 cpu=16'')'
\set two 'pg_temp.pool(''n1 cpu=16'', ''n2 cpu=16'')'
\set own '''{"partitions": ["own"]}'''
\set full 'pg_temp.runs(''1'', 50, ''cpu=16'')'
\set owner 'pg_temp.waits(''9'', 20, ''cpu=16'', ''{"partitions": ["own"]}'')'

-- Under every policy it starts now. The victim runs its whole hour again from minute 20, and only then does its dependent start.
SELECT policy, pg_temp.told(:one, pg_temp.site('{}', jsonb_build_object('policy', policy)), :full, :owner, pg_temp.waits('3', 5, 'cpu=1', '{"after": ["1"]}'))
FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy;

-- Off; a mode of the partition; cancelled; exempt for 25 minutes; a grace of 5; a grace that outlasts the victim.
SELECT preemption, pg_temp.told(:one, pg_temp.site(preemption), :full, :owner, pg_temp.waits('3', 5, 'cpu=1', '{"after": ["1"]}'))
FROM unnest(ARRAY[NULL, '{"partitions": {"spare": {"mode": "off"}}}', '{"mode": "cancel"}', '{"exempt_time": "00:25:00"}',
                  '{"partitions": {"spare": {"grace_time": 300}}}', '{"partitions": {"spare": {"grace_time": 9000}}}']::jsonb[]) preemption;

-- A job that may not be requeued is cancelled. One that may waits two minutes, even beside room: 2 + 60.
SELECT pg_temp.told(:one, pg_temp.site('{}'), pg_temp.runs('1', 50, 'cpu=16', '{"no_requeue": true}'), :owner);
SELECT pg_temp.told(:two, pg_temp.site('{}'), pg_temp.runs('1', 50, 'cpu=16', '{"nodes": ["n1"]}'),
                    pg_temp.waits('9', 20, 'cpu=16', '{"partitions": ["own"], "required_nodes": ["n1"]}'), pg_temp.waits('3', 5, 'cpu=1', '{"after": ["1"]}'));

-- Nobody goes if all are not enough, until they are; nor for a job that is over a limit, before or after its grants are known.
SELECT pg_temp.told(:one, pg_temp.site('{"partitions": {"keep": {"mode": "off"}}}'), pg_temp.runs('1', 50, 'cpu=8'),
                    pg_temp.runs('2', 30, 'cpu=8', '{"partitions": ["keep"]}'), :owner);
SELECT pg_temp.told(:one, pg_temp.site('{}', '{"limits": {"a": {"GrpTRES": "cpu=8"}}}'), :full, pg_temp.waits('9', 20, request, details, 'a'),
                    pg_temp.waits('3', 5, 'cpu=1', '{"after": ["1"]}'))
FROM (VALUES ('cpu=9'::resource_request, :own::jsonb), ('cpu=1', '{"partitions": ["own"], "exclusive": true}')) v (request, details);

-- Nor while a reservation, from minute 10 to 40, keeps it out; nor for a licence.
SELECT policy, pg_temp.told(:one, pg_temp.site('{}', jsonb_build_object('policy', policy, 'reservations', jsonb_build_array(
    jsonb_build_object('name', 'r', 'nodes', ARRAY['n1'], 'start', pg_temp.minute(10), 'end', pg_temp.minute(40))))), :full, :owner)
FROM unnest('{fcfs,slurm}'::text[]) policy;
SELECT pg_temp.told(:one, pg_temp.site('{}', '{"licences": {"x": 1}}'), pg_temp.runs('1', 50, 'cpu=16', '{"licences": "x:1"}'),
                    pg_temp.waits('9', 20, 'cpu=16', '{"partitions": ["own"], "licences": "x:1"}'));

-- A later begin time. The job that starts meanwhile keeps its first start.
SELECT pg_temp.told(:one, pg_temp.site('{}'), pg_temp.waits('1', 60, 'cpu=16'),
                    pg_temp.waits('9', 20, 'cpu=16', jsonb_build_object('partitions', ARRAY['own'], 'not_before', pg_temp.minute(7))));

-- The one that made the difference is tried first, so 1 stays. A job on another node is spared.
SELECT pg_temp.told(:one, pg_temp.site('{}'), pg_temp.runs('1', 50, 'cpu=4'), pg_temp.runs('2', 50, 'cpu=12'), pg_temp.waits('9', 20, 'cpu=12', :own));
SELECT pg_temp.told(:two, pg_temp.site('{}'), pg_temp.runs('1', 50, 'cpu=8', '{"nodes": ["n1"]}'), pg_temp.runs('2', 50, 'cpu=8', '{"nodes": ["n2"]}'),
                    pg_temp.runs('3', 50, 'cpu=8', '{"nodes": ["n2"]}'), pg_temp.runs('4', 50, 'cpu=8', '{"nodes": ["n1"]}'), :owner);

-- The oldest of equals, or the youngest; and the one on fewer nodes.
SELECT pg_temp.told(:one, pg_temp.site(preemption), pg_temp.runs('1', 50, 'cpu=8'),
                    ('2', NULL, NULL, pg_temp.minute(-60), pg_temp.minute(-1), NULL, '1 hour', 'cpu=8', '{}')::pg_temp.job, pg_temp.waits('9', 20, 'cpu=8', :own))
FROM unnest(ARRAY['{}', '{"youngest_first": true}']::jsonb[]) preemption;
SELECT pg_temp.told(:two, pg_temp.site('{}'), pg_temp.runs('1', 50, 'cpu=16,node=2'), pg_temp.runs('2', 50, 'cpu=8'), pg_temp.runs('3', 50, 'cpu=8'),
                    pg_temp.waits('9', 20, 'cpu=8', :own));

-- By QOS: the lowest goes; unless it is exempt, by time or priority; PRIORITY spares what outranks the job; WITHIN takes from its own QOS.
SELECT preemption, pg_temp.told(pg_temp.pool('n1 cpu=12'), pg_temp.site('{"by": "qos", "qos": {"high": {"preempts": ["low", "mid"]}}}' || preemption),
                    pg_temp.runs('1', 50, 'cpu=4', '{"qos": "high", "priority": 10}'), pg_temp.runs('2', 50, 'cpu=4', '{"qos": "mid", "priority": 20}'),
                    pg_temp.runs('3', 50, 'cpu=4', '{"qos": "low", "priority": 90}'), pg_temp.waits('9', 20, 'cpu=4', '{"qos": "high", "priority": 50}'))
FROM unnest(ARRAY['{}', '{"qos": {"high": {"preempts": ["low", "mid"]}, "low": {"exempt_time": 3600}}}', '{"min_exempt_priority": 89}',
                  '{"mode": ["cancel", "priority"]}', '{"qos": {"high": {"mode": ["requeue", "within"]}}}', '{"qos": {}}']::jsonb[]) preemption;

-- A job goes before those that it could pre-empt, and after others of a higher priority.
SELECT pg_temp.told(:one, pg_temp.site('{"by": "qos", "qos": {"high": {"preempts": ["low"]}}}'),
                    pg_temp.waits('1', 10, 'cpu=16', '{"qos": "low", "priority": 50}'), pg_temp.waits('2', 10, 'cpu=16', '{"qos": "high", "priority": 10}'),
                    pg_temp.waits('3', 10, 'cpu=16', '{"qos": "high", "priority": 20}'), pg_temp.waits('4', 10, 'cpu=16', '{"qos": "mid", "priority": 60}'));

-- QOS that pre-empt each other come to an end.
SELECT count(start) FROM pg_temp.plan(:one, pg_temp.site('{"by": "qos", "qos": {"high": {"preempts": ["low"]}, "low": {"preempts": ["high"]}}}'),
    pg_temp.waits('1', 10, 'cpu=16', '{"qos": "low"}'), pg_temp.waits('2', 10, 'cpu=16', '{"qos": "high"}'), pg_temp.waits('3', 1, 'cpu=1', '{"after": ["1", "2"]}'));

-- In a replay job 1 gives way after 10 of its 60 minutes, and does the other 50 from minute 30. Then its dependent starts.
SELECT job_id, pg_temp.minutes(started), pg_temp.minutes(ended) FROM schedule_replay(:one, pg_temp.jobs(
    ('1', NULL, NULL, pg_temp.minute(0), pg_temp.minute(0), pg_temp.minute(60), '2 hours', 'cpu=16', '{}')::pg_temp.job,
    ('2', NULL, NULL, pg_temp.minute(10), pg_temp.minute(10), pg_temp.minute(30), '1 hour', 'cpu=16', :own)::pg_temp.job,
    ('3', NULL, NULL, pg_temp.minute(11), pg_temp.minute(99), pg_temp.minute(100), '1 hour', 'cpu=1', '{"after": ["1"]}')::pg_temp.job),
    options => pg_temp.site('{"mode": "cancel"}'));

-- From Slurm's files.
SELECT slurm_options(E'PreemptMode = REQUEUE\nPreemptType = preempt/qos\nPreemptExemptTime = 00:05:00\nPreemptParameters = youngest_first,reorder_count=3', NULL, NULL,
    E'Name|Priority|GraceTime|Preempt|PreemptExemptTime|PreemptMode|UsageFactor\nhigh|9|00:00:00|low||cluster|1\nlow|1|00:00:30||00:01:00|cancel|1') -> 'preemption';
SELECT slurm_options(E'PreemptMode = GANG,SUSPEND\nPreemptType = preempt/partition_prio',
    E'PartitionName=a Nodes=n1 GraceTime=20 PreemptMode=REQUEUE State=UP\nPartitionName=b Nodes=n1 GraceTime=0 PreemptMode=GANG,SUSPEND State=UP', NULL, NULL) -> 'preemption';
SELECT slurm_options(E'PreemptMode = OFF\nPreemptType = preempt/none', NULL, NULL, NULL) ? 'preemption';

\set VERBOSITY terse
SELECT pg_temp.told(:one, pg_temp.site('{"mode": "suspend"}'), :owner);
SELECT pg_temp.told(:one, pg_temp.site('{"mode": ["cancel", "requeue"]}'), :owner);
SELECT pg_temp.told(:one, pg_temp.site('{"qos": {"high": {"preempts": ["lwo"]}}}'), :owner);
SELECT pg_temp.told(:one, pg_temp.site('{"partitions": {"sprae": {}}}'), :owner);
SELECT pg_temp.told(:one, pg_temp.site('{"reorder_count": -1}'), :owner);

-- Random sites. Where victims are cancelled, the rows of a plan show every run.
SELECT FROM setseed(0.23);
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN floor(random() * n);
CREATE TEMP TABLE asks AS
SELECT site, i::text AS id, 5 + pg_temp.upto(60) AS length, 1 + pg_temp.upto(8) AS cpu, (ARRAY[0, 0, 0, 1, 0.4])[1 + pg_temp.upto(5)] AS gpu,
       1 + pg_temp.upto(4) / 3 AS width, level, (ARRAY['spare', 'keep', 'own'])[level] AS partition, (ARRAY['low', 'mid', 'high'])[level] AS qos,
       pg_temp.upto(40 * level) AS begins, random() < 0.1 AS exclusive
FROM (SELECT site, i, 1 + pg_temp.upto(3) AS level FROM generate_series(1, 6) site, generate_series(1, 50) i) s;
CREATE TEMP TABLE sets AS
SELECT site, pg_temp.jobs(VARIADIC array_agg(pg_temp.waits(id, length, format('cpu=%s,gpu=%s,node=%s', cpu * width, gpu * width, width)::resource_request,
       jsonb_build_object('partitions', ARRAY[partition], 'qos', qos, 'exclusive', exclusive, 'not_before', pg_temp.minute(begins))))) AS jobs
FROM asks GROUP BY site;
CREATE TEMP TABLE planned AS
SELECT site, policy, kind, p.* FROM sets, unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy, (VALUES
    ('none', NULL::jsonb), ('off', '{"mode": "off"}'),
    ('partition', '{"mode": "cancel", "exempt_time": 180, "partitions": {"keep": {"mode": "off"}}}'),
    ('qos', '{"by": "qos", "mode": "cancel", "exempt_time": 180, "qos": {"high": {"preempts": ["low"]}}}'),
    ('grace', '{"mode": "cancel", "exempt_time": 180, "partitions": {"keep": {"mode": "off"}, "spare": {"grace_time": 90}}}'),
    ('requeue', '{"exempt_time": 180, "partitions": {"keep": {"mode": "off"}}}')) k (kind, preemption),
    schedule_plan(pg_temp.pool('n1 cpu=8,gpu=2', 'n2 cpu=8,gpu=2', 'n3 cpu=8,gpu=2', 'n4 cpu=8,gpu=2'), jobs, pg_temp.minute(0),
                  options => pg_temp.site(preemption, jsonb_build_object('policy', policy))) p;
CREATE TEMP TABLE held AS
SELECT site, policy, kind, job_id, planned_start, planned_end, node, resource_amount(part, 'cpu')::numeric AS cpu, resource_amount(part, 'gpu')::numeric AS gpu
FROM planned, unnest(nodes, granted) g (node, part);
ANALYZE asks, planned, held;

-- Every job starts, and no node is overbooked.
SELECT count(*) - count(planned_start) FROM planned;
SELECT count(*) FROM (SELECT FROM held a JOIN held b USING (site, policy, kind, node) WHERE b.planned_start <= a.planned_start AND a.planned_start < b.planned_end
                      GROUP BY site, policy, kind, node, a.job_id HAVING sum(b.cpu) > 8 OR sum(b.gpu) > 2) s;

-- Each job that ends early was a candidate, of a job that may pre-empt. Without a grace time, that one starts then on its nodes.
SELECT kind, count(*) > 30 AS many, bool_and(va.level = 1 AND pa.level = 3 AND v.planned_end - v.planned_start >= '3 min') AS candidates,
       bool_and(kind = 'grace' OR p.planned_start = v.planned_end AND p.nodes && v.nodes) AS in_the_way
FROM planned v JOIN asks va ON (va.site, va.id) = (v.site, v.job_id)
LEFT JOIN planned p USING (policy, kind) LEFT JOIN asks pa ON (pa.site, pa.id) = (p.site, p.job_id)
WHERE v.planned_end - v.planned_start < va.length * interval '1 min' AND p.site = v.site AND p.job_id = substring(v.detail FROM 'job (\d+) pre-empts it')
GROUP BY 1 ORDER BY 1;
SELECT count(*) FROM planned v JOIN asks a ON (a.site, a.id) = (v.site, v.job_id)
WHERE (planned_end - planned_start < length * interval '1 min') <> coalesce(detail ~ 'pre-empts it', false);

-- Where nobody gives way, all is as without the option.
SELECT count(*) FROM planned a JOIN planned b USING (site, policy, job_id)
WHERE (a.kind, b.kind) = ('none', 'off') AND (a.planned_start, a.nodes, a.detail) IS DISTINCT FROM (b.planned_start, b.nodes, b.detail);

-- A job whose whole time is over a limit does not pre-empt with its least time and then overlap job 3.
\set tiers '{"partitions": {"a": {"default": true}, "b": {"tier": 5}}, "preemption": {}, "limits": {"s": {"GrpTRESRunMins": "cpu=500"}}}'
SELECT policy, job_id, pg_temp.minutes(planned_start), pg_temp.minutes(planned_end)
FROM unnest('{easy,slurm,conservative}'::text[]) policy,
     schedule_plan(pg_temp.pool('n cpu=8'),
                   pg_temp.jobs(pg_temp.runs('1', 50, 'cpu=3'), pg_temp.waits('2', 66, 'cpu=1', '{"partitions": ["b"], "exclusive": true, "time_min": 300}', 's'),
                                pg_temp.waits('3', 66, 'cpu=8')),
                   pg_temp.minute(0), options => jsonb_build_object('policy', policy) || :'tiers')
ORDER BY 1, 2;

-- A remedy says that it would pre-empt.
SELECT detail FROM schedule_remedies(pg_temp.pool('n cpu=8'), pg_temp.jobs(pg_temp.runs('1', 50, 'cpu=8'), pg_temp.waits('2', 66, 'cpu=8')),
                                     pg_temp.minute(0), '2', options => :'tiers'::jsonb - 'limits');

-- A job with two QOS has one priority in a partition, the higher.
SELECT job_id, priority FROM schedule_priorities(pg_temp.pool('n cpu=8'), pg_temp.jobs(pg_temp.waits('1', 5, 'cpu=1', '{"qos": "l,h"}')), pg_temp.minute(0),
                                                 options => '{"priority": {"qos": 100}, "qos": {"l": {"priority": 1}, "h": {"priority": 2}}}');
