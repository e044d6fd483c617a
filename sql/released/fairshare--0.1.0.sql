\echo Use "CREATE EXTENSION fairshare" to load this file. \quit

CREATE TYPE share_tree;

CREATE FUNCTION share_tree_in(cstring) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_tree_out(share_tree) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_tree_recv(internal) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_tree_send(share_tree) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_tree_in IS 'support: text input';
COMMENT ON FUNCTION share_tree_out IS 'support: text output';
COMMENT ON FUNCTION share_tree_recv IS 'support: binary input';
COMMENT ON FUNCTION share_tree_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_tree (
    INPUT = share_tree_in, OUTPUT = share_tree_out,
    RECEIVE = share_tree_recv, SEND = share_tree_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE share_usage;

CREATE FUNCTION share_usage_in(cstring) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_usage_out(share_usage) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_usage_recv(internal) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_usage_send(share_usage) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_usage_in IS 'support: text input';
COMMENT ON FUNCTION share_usage_out IS 'support: text output';
COMMENT ON FUNCTION share_usage_recv IS 'support: binary input';
COMMENT ON FUNCTION share_usage_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_usage (
    INPUT = share_usage_in, OUTPUT = share_usage_out,
    RECEIVE = share_usage_recv, SEND = share_usage_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE share_rules;

CREATE FUNCTION share_rules_in(cstring) RETURNS share_rules
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_rules_out(share_rules) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_rules_recv(internal) RETURNS share_rules
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_rules_send(share_rules) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_rules_in IS 'support: text input';
COMMENT ON FUNCTION share_rules_out IS 'support: text output';
COMMENT ON FUNCTION share_rules_recv IS 'support: binary input';
COMMENT ON FUNCTION share_rules_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_rules (
    INPUT = share_rules_in, OUTPUT = share_rules_out,
    RECEIVE = share_rules_recv, SEND = share_rules_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE share_timeline;

CREATE FUNCTION share_timeline_in(cstring) RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_timeline_out(share_timeline) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_timeline_recv(internal) RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_timeline_send(share_timeline) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_timeline_in IS 'support: text input';
COMMENT ON FUNCTION share_timeline_out IS 'support: text output';
COMMENT ON FUNCTION share_timeline_recv IS 'support: binary input';
COMMENT ON FUNCTION share_timeline_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_timeline (
    INPUT = share_timeline_in, OUTPUT = share_timeline_out,
    RECEIVE = share_timeline_recv, SEND = share_timeline_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE resources;

CREATE FUNCTION resources_in(cstring) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_out(resources) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION resources_recv(internal) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_send(resources) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION resources_in IS 'support: text input';
COMMENT ON FUNCTION resources_out IS 'support: text output';
COMMENT ON FUNCTION resources_recv IS 'support: binary input';
COMMENT ON FUNCTION resources_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE resources (
    INPUT = resources_in, OUTPUT = resources_out,
    RECEIVE = resources_recv, SEND = resources_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = true);

CREATE TYPE resource_request;

CREATE FUNCTION resource_request_in(cstring) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_out(resource_request) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION resource_request_recv(internal) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_send(resource_request) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION resource_request_in IS 'support: text input';
COMMENT ON FUNCTION resource_request_out IS 'support: text output';
COMMENT ON FUNCTION resource_request_recv IS 'support: binary input';
COMMENT ON FUNCTION resource_request_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE resource_request (
    INPUT = resource_request_in, OUTPUT = resource_request_out,
    RECEIVE = resource_request_recv, SEND = resource_request_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE resource_pool;

CREATE FUNCTION resource_pool_in(cstring) RETURNS resource_pool
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_pool_out(resource_pool) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION resource_pool_recv(internal) RETURNS resource_pool
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_pool_send(resource_pool) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION resource_pool_in IS 'support: text input';
COMMENT ON FUNCTION resource_pool_out IS 'support: text output';
COMMENT ON FUNCTION resource_pool_recv IS 'support: binary input';
COMMENT ON FUNCTION resource_pool_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE resource_pool (
    INPUT = resource_pool_in, OUTPUT = resource_pool_out,
    RECEIVE = resource_pool_recv, SEND = resource_pool_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE work_plan;

CREATE FUNCTION work_plan_in(cstring) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION work_plan_out(work_plan) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION work_plan_recv(internal) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION work_plan_send(work_plan) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION work_plan_in IS 'support: text input';
COMMENT ON FUNCTION work_plan_out IS 'support: text output';
COMMENT ON FUNCTION work_plan_recv IS 'support: binary input';
COMMENT ON FUNCTION work_plan_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE work_plan (
    INPUT = work_plan_in, OUTPUT = work_plan_out,
    RECEIVE = work_plan_recv, SEND = work_plan_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE duration_model;

CREATE FUNCTION duration_model_in(cstring) RETURNS duration_model
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION duration_model_out(duration_model) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION duration_model_recv(internal) RETURNS duration_model
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION duration_model_send(duration_model) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION duration_model_in IS 'support: text input';
COMMENT ON FUNCTION duration_model_out IS 'support: text output';
COMMENT ON FUNCTION duration_model_recv IS 'support: binary input';
COMMENT ON FUNCTION duration_model_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE duration_model (
    INPUT = duration_model_in, OUTPUT = duration_model_out,
    RECEIVE = duration_model_recv, SEND = duration_model_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE workload;

CREATE FUNCTION workload_in(cstring) RETURNS workload
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION workload_out(workload) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION workload_recv(internal) RETURNS workload
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION workload_send(workload) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION workload_in IS 'support: text input';
COMMENT ON FUNCTION workload_out IS 'support: text output';
COMMENT ON FUNCTION workload_recv IS 'support: binary input';
COMMENT ON FUNCTION workload_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE workload (
    INPUT = workload_in, OUTPUT = workload_out,
    RECEIVE = workload_recv, SEND = workload_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE cpu_snapshot;

CREATE FUNCTION cpu_snapshot_in(cstring) RETURNS cpu_snapshot
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION cpu_snapshot_out(cpu_snapshot) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION cpu_snapshot_recv(internal) RETURNS cpu_snapshot
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION cpu_snapshot_send(cpu_snapshot) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION cpu_snapshot_in IS 'support: text input';
COMMENT ON FUNCTION cpu_snapshot_out IS 'support: text output';
COMMENT ON FUNCTION cpu_snapshot_recv IS 'support: binary input';
COMMENT ON FUNCTION cpu_snapshot_send IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE cpu_snapshot (
    INPUT = cpu_snapshot_in, OUTPUT = cpu_snapshot_out,
    RECEIVE = cpu_snapshot_recv, SEND = cpu_snapshot_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

-- Equality, hashing and an order for resources. There is no >= to mistake for a fit test.

CREATE FUNCTION resources_eq(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_eq' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_eq, COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON FUNCTION resources_eq IS 'support: =';
COMMENT ON OPERATOR = (resources, resources) IS 'equal';

CREATE FUNCTION resources_ne(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_ne, COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION resources_ne IS 'support: <>';
COMMENT ON OPERATOR <> (resources, resources) IS 'not equal';

CREATE FUNCTION resources_lt(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_lt, COMMUTATOR = ~>~, NEGATOR = ~>=~,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON FUNCTION resources_lt IS 'support: ~<~';
COMMENT ON OPERATOR ~<~ (resources, resources) IS 'sorts before';

CREATE FUNCTION resources_le(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<=~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_le, COMMUTATOR = ~>=~, NEGATOR = ~>~,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON FUNCTION resources_le IS 'support: ~<=~';
COMMENT ON OPERATOR ~<=~ (resources, resources) IS 'sorts before or is equal';

CREATE FUNCTION resources_gt(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_gt, COMMUTATOR = ~<~, NEGATOR = ~<=~,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON FUNCTION resources_gt IS 'support: ~>~';
COMMENT ON OPERATOR ~>~ (resources, resources) IS 'sorts after';

CREATE FUNCTION resources_ge(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>=~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_ge, COMMUTATOR = ~<=~, NEGATOR = ~<~,
    RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON FUNCTION resources_ge IS 'support: ~>=~';
COMMENT ON OPERATOR ~>=~ (resources, resources) IS 'sorts after or is equal';

CREATE FUNCTION resources_cmp(resources, resources) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_hash(resources) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_hash_extended(resources, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_cmp IS 'support: sorting';
COMMENT ON FUNCTION resources_hash IS 'support: hashing';
COMMENT ON FUNCTION resources_hash_extended IS 'support: hashing';

CREATE OPERATOR CLASS resources_ops DEFAULT FOR TYPE resources USING btree AS
    OPERATOR 1 ~<~, OPERATOR 2 ~<=~, OPERATOR 3 =, OPERATOR 4 ~>=~, OPERATOR 5 ~>~,
    FUNCTION 1 resources_cmp;
CREATE OPERATOR CLASS resources_ops DEFAULT FOR TYPE resources USING hash AS
    OPERATOR 1 =, FUNCTION 1 resources_hash, FUNCTION 2 resources_hash_extended;
COMMENT ON OPERATOR CLASS resources_ops USING btree IS 'sorted by cpu, then memory, scratch and gpu';
COMMENT ON OPERATOR FAMILY resources_ops USING btree IS 'sorted by cpu, then memory, scratch and gpu';
COMMENT ON OPERATOR CLASS resources_ops USING hash IS 'hashed';
COMMENT ON OPERATOR FAMILY resources_ops USING hash IS 'hashed';

-- Equality, hashing and an order for resource_request. There is no >= to mistake for a fit test.

CREATE FUNCTION resource_request_eq(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_eq' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_eq, COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON FUNCTION resource_request_eq IS 'support: =';
COMMENT ON OPERATOR = (resource_request, resource_request) IS 'equal';

CREATE FUNCTION resource_request_ne(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_ne, COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION resource_request_ne IS 'support: <>';
COMMENT ON OPERATOR <> (resource_request, resource_request) IS 'not equal';

CREATE FUNCTION resource_request_lt(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_lt, COMMUTATOR = ~>~, NEGATOR = ~>=~,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON FUNCTION resource_request_lt IS 'support: ~<~';
COMMENT ON OPERATOR ~<~ (resource_request, resource_request) IS 'sorts before';

CREATE FUNCTION resource_request_le(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<=~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_le, COMMUTATOR = ~>=~, NEGATOR = ~>~,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON FUNCTION resource_request_le IS 'support: ~<=~';
COMMENT ON OPERATOR ~<=~ (resource_request, resource_request) IS 'sorts before or is equal';

CREATE FUNCTION resource_request_gt(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_gt, COMMUTATOR = ~<~, NEGATOR = ~<=~,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON FUNCTION resource_request_gt IS 'support: ~>~';
COMMENT ON OPERATOR ~>~ (resource_request, resource_request) IS 'sorts after';

CREATE FUNCTION resource_request_ge(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>=~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_ge, COMMUTATOR = ~<=~, NEGATOR = ~<~,
    RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON FUNCTION resource_request_ge IS 'support: ~>=~';
COMMENT ON OPERATOR ~>=~ (resource_request, resource_request) IS 'sorts after or is equal';

CREATE FUNCTION resource_request_cmp(resource_request, resource_request) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_hash(resource_request) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_hash_extended(resource_request, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_cmp IS 'support: sorting';
COMMENT ON FUNCTION resource_request_hash IS 'support: hashing';
COMMENT ON FUNCTION resource_request_hash_extended IS 'support: hashing';

CREATE OPERATOR CLASS resource_request_ops DEFAULT FOR TYPE resource_request USING btree AS
    OPERATOR 1 ~<~, OPERATOR 2 ~<=~, OPERATOR 3 =, OPERATOR 4 ~>=~, OPERATOR 5 ~>~,
    FUNCTION 1 resource_request_cmp;
CREATE OPERATOR CLASS resource_request_ops DEFAULT FOR TYPE resource_request USING hash AS
    OPERATOR 1 =, FUNCTION 1 resource_request_hash, FUNCTION 2 resource_request_hash_extended;
COMMENT ON OPERATOR CLASS resource_request_ops USING btree IS 'sorted by cpu, then memory, scratch and gpu';
COMMENT ON OPERATOR FAMILY resource_request_ops USING btree IS 'sorted by cpu, then memory, scratch and gpu';
COMMENT ON OPERATOR CLASS resource_request_ops USING hash IS 'hashed';
COMMENT ON OPERATOR FAMILY resource_request_ops USING hash IS 'hashed';

-- The share tree

COMMENT ON TYPE share_tree IS 'who was promised what: shares, their parents and their weights';

CREATE FUNCTION share_tree_step(internal, text, text, float8) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_tree_step(internal, text, text, float8, jsonb) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_tree_final(internal) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_step(internal, text, text, float8) IS 'support: share_tree_agg';
COMMENT ON FUNCTION share_tree_step(internal, text, text, float8, jsonb) IS 'support: share_tree_agg';
COMMENT ON FUNCTION share_tree_final IS 'support: share_tree_agg';

CREATE AGGREGATE share_tree_agg(name text, parent text, weight float8) (
    SFUNC = share_tree_step, STYPE = internal, FINALFUNC = share_tree_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_tree_agg(text, text, float8) IS
    'a tree from one row per share; a NULL or empty parent marks the top level';

CREATE AGGREGATE share_tree_agg(name text, parent text, weight float8, options jsonb) (
    SFUNC = share_tree_step, STYPE = internal, FINALFUNC = share_tree_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_tree_agg(text, text, float8, jsonb) IS
    'a tree whose shares have options: min, max, priority, user, inherit';

CREATE FUNCTION share_tree_set(
    tree share_tree, name text, weight float8 DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_set IS 'the tree with one share''s weight or options changed';

CREATE FUNCTION share_nodes(tree share_tree)
RETURNS TABLE (
    name text, parent text, depth integer, path text[], kind text, weight float8, percent float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_nodes IS 'the shares of a tree, depth first';

CREATE FUNCTION share_percent(tree share_tree, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_percent IS 'a share''s percent of the whole; NULL if it is not in the tree';

CREATE FUNCTION share_ancestor(tree share_tree, name text, depth bigint) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_ancestor IS 'the share at this depth on the path to a name; the top level is 1';

CREATE FUNCTION share_within(tree share_tree, name text, ancestor text) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_within IS 'whether a share is the ancestor or lies below it';

CREATE FUNCTION share_resolve(tree share_tree, VARIADIC names text[]) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resolve IS 'the first of the names that is in the tree';

-- Usage

COMMENT ON TYPE share_usage IS 'who is using what: an exact sum and a row count per share and status';

CREATE FUNCTION share_usage_step(share_usage, text, text, float8) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_usage_step(share_usage, text, float8) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_usage_merge(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_usage_step(share_usage, text, text, float8) IS 'support: share_usage_agg';
COMMENT ON FUNCTION share_usage_step(share_usage, text, float8) IS 'support: share_usage_agg';
COMMENT ON FUNCTION share_usage_merge IS 'support: share_usage_agg and sum';

CREATE AGGREGATE share_usage_agg(share text, status text, amount float8) (
    SFUNC = share_usage_step, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_usage_agg(text, text, float8) IS 'usage from one row per job';

CREATE AGGREGATE share_usage_agg(share text, amount float8) (
    SFUNC = share_usage_step, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_usage_agg(text, float8) IS 'usage from amounts that all count as executing';

CREATE AGGREGATE sum(share_usage) (
    SFUNC = share_usage_merge, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_usage) IS 'usage summaries merged, exactly';

CREATE FUNCTION share_usage_rows(usage share_usage)
RETURNS TABLE (share text, status text, amount float8, jobs bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_usage_rows IS 'the sums and row counts in a usage summary';

-- The share report

CREATE FUNCTION share_report(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    pledges share_usage DEFAULT NULL,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, path text[], kind text, weight float8, percent float8,
    executing float8, queued float8, other float8, pledged float8, ratio float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_report IS 'use against pledge for every share, and which leaf goes next';

CREATE FUNCTION share_chart(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    pledges share_usage DEFAULT NULL,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_chart IS 'the share report as lines of text with bars, for psql and mail';

-- Tagging

COMMENT ON TYPE share_rules IS 'rules that give a job its share by its fields';

CREATE FUNCTION share_rules_step(internal, bigint, text, text[]) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_rules_step IS 'support: share_rules_agg';

CREATE FUNCTION share_rules_final(internal) RETURNS share_rules
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_rules_final IS 'support: share_rules_agg';

CREATE AGGREGATE share_rules_agg(precedence bigint, share text, patterns text[]) (
    SFUNC = share_rules_step, STYPE = internal, FINALFUNC = share_rules_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_rules_agg(bigint, text, text[]) IS
    'rules from one row each; a NULL pattern matches anything';

CREATE FUNCTION share_match(rules share_rules, VARIADIC fields text[]) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C COST 10 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_match IS
    'the share of the first rule whose patterns all match at the start of their fields';

-- Entitlements

CREATE FUNCTION share_entitlements(
    tree share_tree, usage share_usage, capacity float8, guarantee text DEFAULT 'floor',
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, demand float8, steady float8, entitled float8,
    limited_by text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_entitlements IS
    'what each share should get once idle shares lend what they do not need';

CREATE FUNCTION share_alerts(
    tree share_tree, usage share_usage, capacity float8, fraction float8 DEFAULT 0.5,
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_alerts IS
    'the topmost shares with work queued that run less than a fraction of their entitlement';

-- Slurm factors

CREATE FUNCTION share_factors(
    tree share_tree, usage share_usage, algorithm text DEFAULT 'fair_tree',
    dampening float8 DEFAULT 1)
RETURNS TABLE (
    name text, parent text, depth integer, norm_shares float8, raw_usage float8,
    norm_usage float8, effective_usage float8, level_fs float8, factor float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_factors IS
    'the columns of sshare, under fair_tree, classic or depth_oblivious';

CREATE FUNCTION share_explain(tree share_tree, usage share_usage, name text, other text)
RETURNS TABLE (
    name text, factor float8, decided_by text, norm_shares float8, raw_usage float8,
    effective_usage float8, level_fs float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 2 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_explain IS
    'why one share is behind another under Fair Tree: the two siblings that decide it';

-- Resources and requests

COMMENT ON TYPE resources IS 'what a node has free, or what a job was given';

COMMENT ON TYPE resource_request IS 'what a job asks for';

CREATE FUNCTION make_resources(
    cpu float8 DEFAULT NULL, memory float8 DEFAULT NULL, scratch float8 DEFAULT NULL,
    gpu float8 DEFAULT NULL, version text DEFAULT NULL, labels text[] DEFAULT NULL,
    other jsonb DEFAULT NULL)
RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION make_resources IS
    'resources from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION make_resource_request(
    cpu float8 DEFAULT NULL, memory float8 DEFAULT NULL, scratch float8 DEFAULT NULL,
    gpu float8 DEFAULT NULL, version text DEFAULT NULL, labels text[] DEFAULT NULL,
    other jsonb DEFAULT NULL, cpu_max float8 DEFAULT NULL, nodes bigint DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION make_resource_request IS
    'a request from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION resources_from_jsonb(jsonb) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_jsonb IS 'support: a cast';
CREATE CAST (jsonb AS resources) WITH FUNCTION resources_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resources) IS 'bare sizes are in MiB';

CREATE FUNCTION resource_request_from_jsonb(jsonb) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_from_jsonb IS 'support: a cast';
CREATE CAST (jsonb AS resource_request) WITH FUNCTION resource_request_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resource_request) IS 'bare sizes are in MiB';

CREATE FUNCTION resources_to_jsonb(resources) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_to_jsonb IS 'support: a cast';
CREATE CAST (resources AS jsonb) WITH FUNCTION resources_to_jsonb(resources);
COMMENT ON CAST (resources AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resource_request_to_jsonb(resource_request) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'resources_to_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_to_jsonb IS 'support: a cast';
CREATE CAST (resource_request AS jsonb) WITH FUNCTION resource_request_to_jsonb(resource_request);
COMMENT ON CAST (resource_request AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resources_from_request(resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_request IS 'support: a cast';
CREATE CAST (resource_request AS resources) WITH FUNCTION resources_from_request(resource_request);
COMMENT ON CAST (resource_request AS resources) IS
    'the least that the request takes on all its nodes';

CREATE FUNCTION resource_fits(available resources, request resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fits IS 'whether the request fits; the same as available @> request';
CREATE OPERATOR @> (LEFTARG = resources, RIGHTARG = resource_request, FUNCTION = resource_fits,
    RESTRICT = matchingsel, JOIN = matchingjoinsel);
COMMENT ON OPERATOR @> (resources, resource_request) IS 'the request fits';

CREATE FUNCTION resource_holds(available resources, allocation resources) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_holds IS
    'whether all of an allocation is there, each GPU id as often as it is listed';

CREATE FUNCTION resource_grant(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_grant IS
    'the allocation that the request would get; NULL if it does not fit';

CREATE FUNCTION resource_take(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_take IS
    'what is left once the request is granted; an error if it does not fit';

CREATE FUNCTION resources_minus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_minus IS 'support: -';
CREATE OPERATOR - (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_minus);
COMMENT ON OPERATOR - (resources, resources) IS
    'what is left; an error if the allocation is not there';

CREATE FUNCTION resources_plus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_plus IS 'support: +';
CREATE OPERATOR + (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_plus);
COMMENT ON OPERATOR + (resources, resources) IS 'the allocation given back';

CREATE FUNCTION resources_merge(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_merge IS 'support: sum';

CREATE FUNCTION resources_final(resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resources_final IS 'support: sum';

CREATE AGGREGATE sum(resources) (
    SFUNC = resources_merge, STYPE = resources, SSPACE = 1024, COMBINEFUNC = resources_merge,
    FINALFUNC = resources_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(resources) IS
    'the total, with the version and labels that all inputs share';

CREATE FUNCTION resource_exhausted(available resources, names text[] DEFAULT '{cpu,memory}')
RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_exhausted IS 'whether any of these resources is 0';

CREATE FUNCTION resource_amount(value resources, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resources, text) IS 'one amount; sizes are in bytes';

CREATE FUNCTION resource_amount(value resource_request, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resource_request, text) IS
    'one amount of a request, over all its nodes; of a cpu range, the least';

CREATE FUNCTION resource_shortfall(available resources, request resource_request)
RETURNS TABLE (resource text, needs float8, has float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 2 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_shortfall IS 'what keeps a request off a node';

CREATE FUNCTION resource_charge(value resources, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum or max';

CREATE FUNCTION resource_charge(value resource_request, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resource_request, text, text) IS
    'the billing rate of the least that a request takes';

CREATE FUNCTION resource_dominant_share(used resources, capacity resources) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_dominant_share IS 'the largest fraction used of any resource';

-- Resource pools

COMMENT ON TYPE resource_pool IS 'a cluster''s nodes, for asking what fits where';

CREATE FUNCTION resource_pool_step(internal, text, resources) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_step IS 'support: resource_pool_agg';

CREATE FUNCTION resource_pool_final(internal) RETURNS resource_pool
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_final IS 'support: resource_pool_agg';

CREATE AGGREGATE resource_pool_agg(node text, available resources) (
    SFUNC = resource_pool_step, STYPE = internal, FINALFUNC = resource_pool_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE resource_pool_agg(text, resources) IS 'a pool from one row per node';

CREATE FUNCTION resource_pool_nodes(pool resource_pool)
RETURNS TABLE (node text, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_nodes IS 'the nodes of a pool, by name';

CREATE FUNCTION resource_fit_count(pool resource_pool, request resource_request) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C COST 10 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_count IS 'how many nodes the request fits';

CREATE FUNCTION resource_fit_nodes(pool resource_pool, request resource_request)
RETURNS TABLE (node text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_nodes IS 'the nodes that the request fits, by name';

CREATE FUNCTION resource_explain(pool resource_pool, request resource_request)
RETURNS TABLE (resource text, needs float8, best float8, passing bigint, fit_without bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_explain IS
    'per need: the best on offer, the nodes that pass it, and those that would fit without it';

CREATE FUNCTION resource_place(
    pool resource_pool, requests resource_request[], strategy text DEFAULT 'first')
RETURNS TABLE (ordinal integer, node text, granted resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_place IS
    'a queue placed in order, by the strategy first, best or spread; no room gives a NULL node';

-- Usage over time

CREATE FUNCTION usage_seconds(started timestamptz, ended timestamptz, during tstzrange)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_seconds IS
    'the seconds of a run inside a period; no start is 0, and no end runs to the period''s end';

CREATE FUNCTION usage_decayed(
    started timestamptz, ended timestamptz, half_life interval, as_of timestamptz)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_decayed IS 'the seconds of a run up to as_of, with exponential decay';

COMMENT ON TYPE share_timeline IS 'exact usage per share and bucket of time';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval) IS
    'support: share_timeline_agg';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text) IS
    'support: share_timeline_agg';

CREATE FUNCTION share_timeline_merge(share_timeline, share_timeline) RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_merge IS 'support: share_timeline_agg and sum';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval) IS
    'rate times seconds per share and bucket of fixed length';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval, timezone text) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval, text) IS
    'the same with buckets of days or months, by a zone''s calendar';

CREATE AGGREGATE sum(share_timeline) (
    SFUNC = share_timeline_merge, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_timeline) IS
    'timelines of the same period and bucket merged, exactly';

CREATE FUNCTION share_timeline_rows(timeline share_timeline)
RETURNS TABLE (share text, bucket timestamptz, amount float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_rows IS
    'the amounts of a timeline, by the start of each bucket; idle buckets are left out';

CREATE FUNCTION share_history(
    tree share_tree, timeline share_timeline, capacity float8 DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_history IS
    'use against pledge for every share in every bucket; capacity is a rate';

CREATE FUNCTION share_burn(
    tree share_tree, timeline share_timeline, granted share_usage,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_burn IS 'when each allocation is used up, at the rate of the lookback';

-- Work plans and whole units

COMMENT ON TYPE work_plan IS 'a budget shared out by weight among ordered steps';

CREATE FUNCTION work_plan_step(internal, bigint, text, text, text, bigint, bigint) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_plan_step IS 'support: work_plan_agg';

CREATE FUNCTION work_plan_final(internal) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_plan_final IS 'support: work_plan_agg';

CREATE AGGREGATE work_plan_agg(
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint) (
    SFUNC = work_plan_step, STYPE = internal, FINALFUNC = work_plan_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE work_plan_agg(bigint, text, text, text, bigint, bigint) IS
    'a plan from one row per item; a negative weight counts as 0';

CREATE FUNCTION work_items(plan work_plan)
RETURNS TABLE (
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_items IS 'the items of a plan, by step';

CREATE FUNCTION work_allocate(
    plan work_plan, step bigint, id text, algorithm text, kind text, priority_group bigint,
    weight bigint)
RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_allocate IS 'the plan with one more item';

CREATE FUNCTION work_remove(plan work_plan, algorithm text) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_remove IS 'the plan without the items of an algorithm';

CREATE FUNCTION work_freeze(plan work_plan) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_freeze IS 'the plan, refusing additions and removals from now on';

CREATE FUNCTION work_consume(plan work_plan, id text, algorithm text) RETURNS work_plan
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_consume IS 'the plan with an item''s weight set to 0';

CREATE FUNCTION work_weight(plan work_plan, id text, algorithm text) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_weight IS
    'the weight that consuming an item takes; NULL if it is not in the plan';

CREATE FUNCTION work_remaining(
    plan work_plan, algorithm text DEFAULT NULL, kind text DEFAULT NULL,
    priority_group bigint DEFAULT NULL)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION work_remaining IS 'the sum of the weights that match';

CREATE FUNCTION work_ratio(plan work_plan, id text, algorithm text, scope text DEFAULT 'all')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_ratio IS
    'an item''s weight over what remains in all, its group or its kind';

CREATE FUNCTION work_budget(plan work_plan, total float8, scope text DEFAULT 'all')
RETURNS TABLE (
    step bigint, id text, algorithm text, kind text, priority_group bigint, weight bigint,
    budget float8)
    AS 'MODULE_PATHNAME', 'work_items' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION work_budget IS 'each item''s part of what is left of a budget';

CREATE FUNCTION share_apportion(total bigint, weight float8) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_apportion IS
    'this row''s whole units of the total, by largest remainder over the partition';

CREATE FUNCTION share_tree_apportion(tree share_tree, total bigint)
RETURNS TABLE (name text, units bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_apportion IS
    'whole units of the total for every share; children add up to their parent';

-- Durations

COMMENT ON TYPE duration_model IS 'how long operations take: a mean and a variance for each';

CREATE FUNCTION duration_model_step(internal, text, float8) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_step(internal, text, float8) IS 'support: duration_model_agg';

CREATE FUNCTION duration_model_step(internal, text, float8, text) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_step(internal, text, float8, text) IS
    'support: duration_model_agg';

CREATE FUNCTION duration_model_final(internal) RETURNS duration_model
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_final IS 'support: duration_model_agg';

CREATE AGGREGATE duration_model_agg(operation text, seconds float8) (
    SFUNC = duration_model_step, STYPE = internal, FINALFUNC = duration_model_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE duration_model_agg(text, float8) IS
    'a model fitted to history: the mean and the population variance';

CREATE AGGREGATE duration_model_agg(operation text, seconds float8, distribution text) (
    SFUNC = duration_model_step, STYPE = internal, FINALFUNC = duration_model_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE duration_model_agg(text, float8, text) IS
    'the same, to be drawn as normal or lognormal';

CREATE FUNCTION duration_sample(
    model duration_model, operation text, seed bigint, key bigint, fallback float8 DEFAULT NULL)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_sample IS 'a draw in seconds, which depends only on the arguments';

-- Replay

COMMENT ON TYPE workload IS 'jobs to replay';

CREATE FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text) IS
    'support: workload_agg';

CREATE FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text, text)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text, text) IS
    'support: workload_agg';

CREATE FUNCTION workload_final(internal) RETURNS workload
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_final IS 'support: workload_agg';

CREATE AGGREGATE workload_agg(
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text) (
    SFUNC = workload_step, STYPE = internal, FINALFUNC = workload_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE workload_agg(bigint, timestamptz, interval, interval, bigint, text) IS
    'a workload from one row per job; each job''s share is its owner';

CREATE AGGREGATE workload_agg(
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text, share text) (
    SFUNC = workload_step, STYPE = internal, FINALFUNC = workload_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE workload_agg(bigint, timestamptz, interval, interval, bigint, text, text) IS
    'a workload whose jobs have shares';

CREATE FUNCTION workload_jobs(workload workload)
RETURNS TABLE (
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text, share text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION workload_jobs IS 'the jobs of a workload, in order';

CREATE FUNCTION workload_replay(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    job_id bigint, share text, submitted timestamptz, started timestamptz, ended timestamptz,
    cpus bigint, backfilled boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_replay IS
    'when each job would run under a policy; with a tree, in fair-share order';

CREATE FUNCTION workload_summary(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8, max_wait float8,
    bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_summary IS 'the figures of that replay; times are in seconds';

CREATE FUNCTION workload_compare(workload workload, cpus bigint, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare IS 'those figures for each policy; by default for all';

COMMENT ON TYPE cpu_snapshot IS 'how many processors are busy at each moment';

CREATE FUNCTION cpu_snapshot_step(internal, timestamptz, timestamptz, bigint) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_step IS 'support: cpu_snapshot_agg';

CREATE FUNCTION cpu_snapshot_final(internal) RETURNS cpu_snapshot
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_final IS 'support: cpu_snapshot_agg';

CREATE AGGREGATE cpu_snapshot_agg(started timestamptz, ended timestamptz, cpus bigint) (
    SFUNC = cpu_snapshot_step, STYPE = internal, FINALFUNC = cpu_snapshot_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE cpu_snapshot_agg(timestamptz, timestamptz, bigint) IS
    'a timetable from one row per run; one with no end goes on for ever';

CREATE FUNCTION cpu_snapshot_slices(snapshot cpu_snapshot)
RETURNS TABLE (started timestamptz, ended timestamptz, cpus bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_slices IS
    'the stretches in which the number of busy processors stays the same';

CREATE FUNCTION cpu_snapshot_free(snapshot cpu_snapshot, capacity bigint, at timestamptz)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_free IS
    'the processors that are free at a moment; negative if overbooked';

CREATE FUNCTION cpu_snapshot_earliest(
    snapshot cpu_snapshot, capacity bigint, cpus bigint, duration interval,
    not_before timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_earliest IS
    'the earliest start at which cpus are free for the duration; NULL for never';

-- Readers

CREATE FUNCTION sacct_jobs(content text, timezone text DEFAULT NULL, columns text[] DEFAULT NULL)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION sacct_jobs IS
    'the jobs in the output of sacct -P; by default in the session''s zone, with the header''s columns';

CREATE FUNCTION slurm_shares(content text)
RETURNS TABLE (name text, parent text, weight float8, options jsonb, raw_usage float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_shares IS
    'the share tree in the output of sshare -P, or in sacctmgr''s listing or dump';

CREATE FUNCTION slurm_nodes(content text)
RETURNS TABLE (name text, state text, partitions text[], total resources, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_nodes IS
    'the nodes in the output of scontrol show nodes, or of sinfo -N with delimiters';

CREATE FUNCTION swf_jobs(content text)
RETURNS TABLE (
    job_id bigint, submit_time bigint, wait_time float8, run_time float8, allocated_cpus bigint,
    cpu_time float8, used_memory float8, requested_cpus bigint, requested_time float8,
    requested_memory float8, status bigint, user_id bigint, group_id bigint, executable bigint,
    queue bigint, partition bigint, preceding_job bigint, think_time float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION swf_jobs IS 'the jobs of a Standard Workload Format log, with -1 as NULL';

-- HTML pages

CREATE FUNCTION share_html(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    timeline share_timeline DEFAULT NULL, totals boolean DEFAULT false,
    title text DEFAULT 'Share report', depth bigint DEFAULT NULL, fraction float8 DEFAULT 0.5,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_html IS
    'the report as one HTML page; with totals it shows the timeline''s hours, not what is executing';

CREATE FUNCTION workload_html(
    workload workload, cpus bigint, policies text[] DEFAULT NULL, tree share_tree DEFAULT NULL,
    title text DEFAULT 'Scheduling policies')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_html IS 'a comparison of policies as one HTML page';
