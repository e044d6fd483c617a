
-- Work plans and whole units

COMMENT ON TYPE work_plan IS 'a budget shared out by weight among ordered steps';

CREATE FUNCTION work_plan_step(internal, bigint, text, text, text, bigint, bigint) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_plan_step(internal, bigint, text, text, text, bigint, bigint) IS
    'support: work_plan_agg';

CREATE FUNCTION work_plan_final(internal) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_plan_final(internal) IS 'support: work_plan_agg';

CREATE AGGREGATE work_plan_agg(
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint) (
    SFUNC = work_plan_step, STYPE = internal, FINALFUNC = work_plan_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE work_plan_agg(bigint, text, text, text, bigint, bigint) IS
    'a plan from one row per item; a negative weight counts as 0';

CREATE FUNCTION work_items(plan work_plan)
RETURNS TABLE (
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_items(work_plan) IS 'the items of a plan, by step';

CREATE FUNCTION work_allocate(
    plan work_plan, step bigint, id text, algorithm text, kind text, priority_group bigint,
    weight bigint)
RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_allocate(work_plan, bigint, text, text, text, bigint, bigint) IS
    'the plan with one more item';

CREATE FUNCTION work_remove(plan work_plan, algorithm text) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_remove(work_plan, text) IS 'the plan without the items of an algorithm';

CREATE FUNCTION work_freeze(plan work_plan) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_freeze(work_plan) IS 'the plan, refusing additions and removals from now on';

CREATE FUNCTION work_consume(plan work_plan, id text, algorithm text) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_consume(work_plan, text, text) IS 'the plan with an item''s weight set to 0';

CREATE FUNCTION work_weight(plan work_plan, id text, algorithm text) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_weight(work_plan, text, text) IS
    'the weight that consuming an item takes; NULL if it is not in the plan';

CREATE FUNCTION work_remaining(
    plan work_plan, algorithm text DEFAULT NULL, kind text DEFAULT NULL,
    priority_group bigint DEFAULT NULL)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_remaining(work_plan, text, text, bigint) IS
    'the sum of the weights that match';

CREATE FUNCTION work_ratio(plan work_plan, id text, algorithm text, scope text DEFAULT 'all')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_ratio(work_plan, text, text, text) IS
    'an item''s weight over what remains in all, its group or its kind';

CREATE FUNCTION work_budget(plan work_plan, total float8, scope text DEFAULT 'all')
RETURNS TABLE (
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint,
    budget float8)
    AS 'MODULE_PATHNAME', 'work_items' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_budget(work_plan, float8, text) IS
    'each item''s part of what is left of a budget';

CREATE FUNCTION share_apportion(total bigint, weight float8) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_apportion(bigint, float8) IS
    'this row''s whole units of the total, by largest remainder over the partition';

CREATE FUNCTION share_tree_apportion(tree share_tree, total bigint)
RETURNS TABLE (name text, units bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_apportion(share_tree, bigint) IS
    'whole units of the total for every share; children add up to their parent';
