\pset null (null)
\set VERBOSITY terse
SELECT work_plan_agg(s, i, a, k, g, w) AS plan FROM (VALUES
    (1, 'a', 'GLM', 'model', 1, 10), (2, 'a', 'GBM', 'model', 1, 10), (3, 'b', 'GBM', 'model', 1, 10), (4, 'c', 'SE', 'stack', 1, 5),
    (5, 'grid', 'GBM', 'search', 2, 15), (6, 'off', 'DL', 'model', 2, -3)) v (s, i, a, k, g, w) \gset

-- A step gets the time left, times its weight, over the unconsumed weight of its group.
WITH RECURSIVE run (step, plan, seconds) AS (
    SELECT 1::bigint, work_freeze(:'plan'), 3600
    UNION ALL
    SELECT step + 1, work_consume(plan, id, algorithm), seconds - 100 * step::int
    FROM run JOIN work_items(:'plan') USING (step) WHERE step < 4)
SELECT step, seconds, round((seconds * work_ratio(plan, id, algorithm, 'group'))::numeric, 2) AS offered FROM run JOIN work_items(:'plan') USING (step);

-- A negative weight counts as 0. The weights are 50 in all, 30 of them models.
SELECT * FROM work_budget(:'plan', 100);
SELECT work_remaining(:'plan') AS all, work_remaining(:'plan', 'GBM') AS gbm, work_remaining(:'plan', 'GBM', 'model', 1) AS narrowed,
       work_ratio(:'plan', 'a', 'GLM', 'kind'), work_weight(:'plan', 'c', 'SE'), work_weight(:'plan', 'c', 'GLM') AS unknown;
SELECT id, algorithm FROM work_items(work_allocate(work_remove(:'plan', 'GBM'), 0, 'first', 'XGB', 'model', 1, 1));

-- Consuming twice changes nothing, and with no weight left a ratio is 0.
SELECT once::text = work_consume(once, 'grid', 'GBM')::text AS same, work_ratio(once, 'grid', 'GBM', 'group')
FROM work_consume(:'plan', 'grid', 'GBM') once;

SELECT work_allocate(work_freeze(:'plan')::text::work_plan, 7, 'late', 'GBM', 'model', 1, 1);
SELECT work_remove(work_freeze(:'plan'), 'GBM');
SELECT work_allocate(:'plan', 7, 'a', 'GBM', 'model', 1, 1);
SELECT work_consume(:'plan', 'z', 'GBM');
SELECT work_ratio(:'plan', 'a', 'GBM', 'step');
SELECT work_plan_agg(1, 'a', NULL, 'model', 1, 1);
SELECT work_remaining(work_allocate(:'plan', 7, 'huge', 'GBM', 'model', 1, 9223372036854775807));
