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

COMMENT ON FUNCTION share_tree_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_tree_out(share_tree) IS 'support: text output';
COMMENT ON FUNCTION share_tree_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_tree_send(share_tree) IS 'support: binary output';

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

COMMENT ON FUNCTION share_usage_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_usage_out(share_usage) IS 'support: text output';
COMMENT ON FUNCTION share_usage_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_usage_send(share_usage) IS 'support: binary output';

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

COMMENT ON FUNCTION share_rules_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_rules_out(share_rules) IS 'support: text output';
COMMENT ON FUNCTION share_rules_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_rules_send(share_rules) IS 'support: binary output';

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

COMMENT ON FUNCTION share_timeline_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_timeline_out(share_timeline) IS 'support: text output';
COMMENT ON FUNCTION share_timeline_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_timeline_send(share_timeline) IS 'support: binary output';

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

COMMENT ON FUNCTION resources_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION resources_out(resources) IS 'support: text output';
COMMENT ON FUNCTION resources_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION resources_send(resources) IS 'support: binary output';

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

COMMENT ON FUNCTION resource_request_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION resource_request_out(resource_request) IS 'support: text output';
COMMENT ON FUNCTION resource_request_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION resource_request_send(resource_request) IS 'support: binary output';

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

COMMENT ON FUNCTION resource_pool_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION resource_pool_out(resource_pool) IS 'support: text output';
COMMENT ON FUNCTION resource_pool_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION resource_pool_send(resource_pool) IS 'support: binary output';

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

COMMENT ON FUNCTION work_plan_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION work_plan_out(work_plan) IS 'support: text output';
COMMENT ON FUNCTION work_plan_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION work_plan_send(work_plan) IS 'support: binary output';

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

COMMENT ON FUNCTION duration_model_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION duration_model_out(duration_model) IS 'support: text output';
COMMENT ON FUNCTION duration_model_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION duration_model_send(duration_model) IS 'support: binary output';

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

COMMENT ON FUNCTION workload_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION workload_out(workload) IS 'support: text output';
COMMENT ON FUNCTION workload_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION workload_send(workload) IS 'support: binary output';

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

COMMENT ON FUNCTION cpu_snapshot_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION cpu_snapshot_out(cpu_snapshot) IS 'support: text output';
COMMENT ON FUNCTION cpu_snapshot_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION cpu_snapshot_send(cpu_snapshot) IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE cpu_snapshot (
    INPUT = cpu_snapshot_in, OUTPUT = cpu_snapshot_out,
    RECEIVE = cpu_snapshot_recv, SEND = cpu_snapshot_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE share_resources;

CREATE FUNCTION share_resources_in(cstring) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_resources_out(share_resources) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_resources_recv(internal) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_resources_send(share_resources) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_resources_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_resources_out(share_resources) IS 'support: text output';
COMMENT ON FUNCTION share_resources_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_resources_send(share_resources) IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_resources (
    INPUT = share_resources_in, OUTPUT = share_resources_out,
    RECEIVE = share_resources_recv, SEND = share_resources_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE schedule_jobs;

CREATE FUNCTION schedule_jobs_in(cstring) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_out(schedule_jobs) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION schedule_jobs_recv(internal) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_send(schedule_jobs) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION schedule_jobs_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION schedule_jobs_out(schedule_jobs) IS 'support: text output';
COMMENT ON FUNCTION schedule_jobs_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION schedule_jobs_send(schedule_jobs) IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE schedule_jobs (
    INPUT = schedule_jobs_in, OUTPUT = schedule_jobs_out,
    RECEIVE = schedule_jobs_recv, SEND = schedule_jobs_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

-- Equality, hashing and an order for resources. There is no >= to mistake for a fit test.

CREATE FUNCTION resources_eq(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_eq' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_eq, COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON FUNCTION resources_eq(resources, resources) IS 'support: =';
COMMENT ON OPERATOR = (resources, resources) IS 'equal';

CREATE FUNCTION resources_ne(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_ne, COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION resources_ne(resources, resources) IS 'support: <>';
COMMENT ON OPERATOR <> (resources, resources) IS 'not equal';

CREATE FUNCTION resources_lt(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_lt, COMMUTATOR = ~>~, NEGATOR = ~>=~,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON FUNCTION resources_lt(resources, resources) IS 'support: ~<~';
COMMENT ON OPERATOR ~<~ (resources, resources) IS 'sorts before';

CREATE FUNCTION resources_le(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<=~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_le, COMMUTATOR = ~>=~, NEGATOR = ~>~,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON FUNCTION resources_le(resources, resources) IS 'support: ~<=~';
COMMENT ON OPERATOR ~<=~ (resources, resources) IS 'sorts before or is equal';

CREATE FUNCTION resources_gt(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_gt, COMMUTATOR = ~<~, NEGATOR = ~<=~,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON FUNCTION resources_gt(resources, resources) IS 'support: ~>~';
COMMENT ON OPERATOR ~>~ (resources, resources) IS 'sorts after';

CREATE FUNCTION resources_ge(resources, resources) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>=~ (
    LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_ge, COMMUTATOR = ~<=~, NEGATOR = ~<~,
    RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON FUNCTION resources_ge(resources, resources) IS 'support: ~>=~';
COMMENT ON OPERATOR ~>=~ (resources, resources) IS 'sorts after or is equal';

CREATE FUNCTION resources_cmp(resources, resources) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_hash(resources) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resources_hash_extended(resources, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_cmp(resources, resources) IS 'support: sorting';
COMMENT ON FUNCTION resources_hash(resources) IS 'support: hashing';
COMMENT ON FUNCTION resources_hash_extended(resources, bigint) IS 'support: hashing';

CREATE OPERATOR CLASS resources_ops DEFAULT FOR TYPE resources USING btree AS
    OPERATOR 1 ~<~, OPERATOR 2 ~<=~, OPERATOR 3 =, OPERATOR 4 ~>=~, OPERATOR 5 ~>~,
    FUNCTION 1 resources_cmp(resources, resources);
CREATE OPERATOR CLASS resources_ops DEFAULT FOR TYPE resources USING hash AS
    OPERATOR 1 =, FUNCTION 1 resources_hash(resources), FUNCTION 2 resources_hash_extended(resources, bigint);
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
COMMENT ON FUNCTION resource_request_eq(resource_request, resource_request) IS 'support: =';
COMMENT ON OPERATOR = (resource_request, resource_request) IS 'equal';

CREATE FUNCTION resource_request_ne(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_ne, COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION resource_request_ne(resource_request, resource_request) IS 'support: <>';
COMMENT ON OPERATOR <> (resource_request, resource_request) IS 'not equal';

CREATE FUNCTION resource_request_lt(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_lt, COMMUTATOR = ~>~, NEGATOR = ~>=~,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON FUNCTION resource_request_lt(resource_request, resource_request) IS 'support: ~<~';
COMMENT ON OPERATOR ~<~ (resource_request, resource_request) IS 'sorts before';

CREATE FUNCTION resource_request_le(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~<=~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_le, COMMUTATOR = ~>=~, NEGATOR = ~>~,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON FUNCTION resource_request_le(resource_request, resource_request) IS 'support: ~<=~';
COMMENT ON OPERATOR ~<=~ (resource_request, resource_request) IS 'sorts before or is equal';

CREATE FUNCTION resource_request_gt(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_gt, COMMUTATOR = ~<~, NEGATOR = ~<=~,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON FUNCTION resource_request_gt(resource_request, resource_request) IS 'support: ~>~';
COMMENT ON OPERATOR ~>~ (resource_request, resource_request) IS 'sorts after';

CREATE FUNCTION resource_request_ge(resource_request, resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME', 'resources_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR ~>=~ (
    LEFTARG = resource_request, RIGHTARG = resource_request, FUNCTION = resource_request_ge, COMMUTATOR = ~<=~, NEGATOR = ~<~,
    RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON FUNCTION resource_request_ge(resource_request, resource_request) IS 'support: ~>=~';
COMMENT ON OPERATOR ~>=~ (resource_request, resource_request) IS 'sorts after or is equal';

CREATE FUNCTION resource_request_cmp(resource_request, resource_request) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_hash(resource_request) RETURNS integer
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION resource_request_hash_extended(resource_request, bigint) RETURNS bigint
    AS 'MODULE_PATHNAME', 'resources_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_cmp(resource_request, resource_request) IS 'support: sorting';
COMMENT ON FUNCTION resource_request_hash(resource_request) IS 'support: hashing';
COMMENT ON FUNCTION resource_request_hash_extended(resource_request, bigint) IS 'support: hashing';

CREATE OPERATOR CLASS resource_request_ops DEFAULT FOR TYPE resource_request USING btree AS
    OPERATOR 1 ~<~, OPERATOR 2 ~<=~, OPERATOR 3 =, OPERATOR 4 ~>=~, OPERATOR 5 ~>~,
    FUNCTION 1 resource_request_cmp(resource_request, resource_request);
CREATE OPERATOR CLASS resource_request_ops DEFAULT FOR TYPE resource_request USING hash AS
    OPERATOR 1 =, FUNCTION 1 resource_request_hash(resource_request), FUNCTION 2 resource_request_hash_extended(resource_request, bigint);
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
COMMENT ON FUNCTION share_tree_final(internal) IS 'support: share_tree_agg';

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
COMMENT ON FUNCTION share_tree_set(share_tree, text, float8, jsonb) IS
    'the tree with one share''s weight or options changed';

CREATE FUNCTION share_nodes(tree share_tree)
RETURNS TABLE (
    name text, parent text, depth integer, path text[], kind text, weight float8, percent float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_nodes(share_tree) IS 'the shares of a tree, depth first';

CREATE FUNCTION share_percent(tree share_tree, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_percent(share_tree, text) IS
    'a share''s percent of the whole; NULL if it is not in the tree';

CREATE FUNCTION share_ancestor(tree share_tree, name text, depth bigint) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_ancestor(share_tree, text, bigint) IS
    'the share at this depth on the path to a name; the top level is 1';

CREATE FUNCTION share_within(tree share_tree, name text, ancestor text) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_within(share_tree, text, text) IS
    'whether a share is the ancestor or lies below it';

CREATE FUNCTION share_resolve(tree share_tree, VARIADIC names text[]) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resolve(share_tree, text[]) IS 'the first of the names that is in the tree';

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
COMMENT ON FUNCTION share_usage_merge(share_usage, share_usage) IS 'support: share_usage_agg and sum';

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
COMMENT ON FUNCTION share_usage_rows(share_usage) IS 'the sums and row counts in a usage summary';

CREATE FUNCTION share_usage_plus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR + (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_plus, COMMUTATOR = +);
COMMENT ON FUNCTION share_usage_plus(share_usage, share_usage) IS 'support: +';
COMMENT ON OPERATOR + (share_usage, share_usage) IS 'the exact sum';

CREATE FUNCTION share_usage_minus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_minus);
COMMENT ON FUNCTION share_usage_minus(share_usage, share_usage) IS 'support: -';
COMMENT ON OPERATOR - (share_usage, share_usage) IS 'the exact difference, which may have negative counts';

CREATE FUNCTION share_usage_negate(share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    RIGHTARG = share_usage, FUNCTION = share_usage_negate);
COMMENT ON FUNCTION share_usage_negate(share_usage) IS 'support: -';
COMMENT ON OPERATOR - (NONE, share_usage) IS 'what cancels it';

CREATE FUNCTION share_usage_eq(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES);
COMMENT ON FUNCTION share_usage_eq(share_usage, share_usage) IS 'support: =';
COMMENT ON OPERATOR = (share_usage, share_usage) IS 'equal to the last digit';

CREATE FUNCTION share_usage_ne(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION share_usage_ne(share_usage, share_usage) IS 'support: <>';
COMMENT ON OPERATOR <> (share_usage, share_usage) IS 'not equal';

CREATE FUNCTION share_usage_hash(share_usage) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS share_usage_ops DEFAULT FOR TYPE share_usage USING hash AS
    OPERATOR 1 =, FUNCTION 1 share_usage_hash(share_usage);
COMMENT ON FUNCTION share_usage_hash(share_usage) IS 'support: hashing';
COMMENT ON OPERATOR CLASS share_usage_ops USING hash IS 'hashed';
COMMENT ON OPERATOR FAMILY share_usage_ops USING hash IS 'hashed';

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
COMMENT ON FUNCTION share_report(share_tree, share_usage, float8, share_usage, text[], text[]) IS
    'use against pledge for every share, and which leaf goes next';

CREATE FUNCTION share_chart(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    pledges share_usage DEFAULT NULL,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_chart(share_tree, share_usage, float8, share_usage, text[], text[]) IS
    'the share report as lines of text with bars, for psql and mail';

-- Tagging

COMMENT ON TYPE share_rules IS 'rules that give a job its share by its fields';

CREATE FUNCTION share_rules_step(internal, bigint, text, text[]) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_rules_step(internal, bigint, text, text[]) IS 'support: share_rules_agg';

CREATE FUNCTION share_rules_final(internal) RETURNS share_rules
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_rules_final(internal) IS 'support: share_rules_agg';

CREATE AGGREGATE share_rules_agg(precedence bigint, share text, patterns text[]) (
    SFUNC = share_rules_step, STYPE = internal, FINALFUNC = share_rules_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_rules_agg(bigint, text, text[]) IS
    'rules from one row each; a NULL pattern matches anything';

CREATE FUNCTION share_match(rules share_rules, VARIADIC fields text[]) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C COST 10 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_match(share_rules, text[]) IS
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
COMMENT ON FUNCTION share_entitlements(share_tree, share_usage, float8, text, text[], text[]) IS
    'what each share should get once idle shares lend what they do not need';

CREATE FUNCTION share_alerts(
    tree share_tree, usage share_usage, capacity float8, fraction float8 DEFAULT 0.5,
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_alerts(share_tree, share_usage, float8, float8, text, text[], text[]) IS
    'the topmost shares with work queued that run less than a fraction of their entitlement';

CREATE FUNCTION share_check(tree share_tree, usage share_usage, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_check(share_tree, share_usage, jsonb) IS
    'share_alerts down to a depth, and without a capacity out of what is running';

-- Slurm factors

CREATE FUNCTION share_factors(
    tree share_tree, usage share_usage, algorithm text DEFAULT 'fair_tree',
    dampening float8 DEFAULT 1)
RETURNS TABLE (
    name text, parent text, depth integer, norm_shares float8, raw_usage float8,
    norm_usage float8, effective_usage float8, level_fs float8, factor float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_factors(share_tree, share_usage, text, float8) IS
    'the columns of sshare, under fair_tree, classic or depth_oblivious';

CREATE FUNCTION share_explain(tree share_tree, usage share_usage, name text, other text)
RETURNS TABLE (
    name text, factor float8, decided_by text, norm_shares float8, raw_usage float8,
    effective_usage float8, level_fs float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 2 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_explain(share_tree, share_usage, text, text) IS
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
COMMENT ON FUNCTION make_resources(float8, float8, float8, float8, text, text[], jsonb) IS
    'resources from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION make_resource_request(
    cpu float8 DEFAULT NULL, memory float8 DEFAULT NULL, scratch float8 DEFAULT NULL,
    gpu float8 DEFAULT NULL, version text DEFAULT NULL, labels text[] DEFAULT NULL,
    other jsonb DEFAULT NULL, cpu_max float8 DEFAULT NULL, nodes bigint DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION make_resource_request(
    float8, float8, float8, float8, text, text[], jsonb, float8, bigint) IS
    'a request from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION resources_from_jsonb(jsonb) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_jsonb(jsonb) IS 'support: a cast';
CREATE CAST (jsonb AS resources) WITH FUNCTION resources_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resources) IS 'bare sizes are in MiB';

CREATE FUNCTION resource_request_from_jsonb(jsonb) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_from_jsonb(jsonb) IS 'support: a cast';
CREATE CAST (jsonb AS resource_request) WITH FUNCTION resource_request_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resource_request) IS 'bare sizes are in MiB';

CREATE FUNCTION resources_to_jsonb(resources) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_to_jsonb(resources) IS 'support: a cast';
CREATE CAST (resources AS jsonb) WITH FUNCTION resources_to_jsonb(resources);
COMMENT ON CAST (resources AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resource_request_to_jsonb(resource_request) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'resources_to_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_to_jsonb(resource_request) IS 'support: a cast';
CREATE CAST (resource_request AS jsonb) WITH FUNCTION resource_request_to_jsonb(resource_request);
COMMENT ON CAST (resource_request AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resources_from_request(resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_request(resource_request) IS 'support: a cast';
CREATE CAST (resource_request AS resources) WITH FUNCTION resources_from_request(resource_request);
COMMENT ON CAST (resource_request AS resources) IS
    'the least that the request takes on all its nodes';

CREATE FUNCTION resource_fits(available resources, request resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fits(resources, resource_request) IS
    'whether the request fits; the same as available @> request';
CREATE OPERATOR @> (LEFTARG = resources, RIGHTARG = resource_request, FUNCTION = resource_fits,
    RESTRICT = matchingsel, JOIN = matchingjoinsel);
COMMENT ON OPERATOR @> (resources, resource_request) IS 'the request fits';

CREATE FUNCTION resource_holds(available resources, allocation resources) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_holds(resources, resources) IS
    'whether all of an allocation is there, each GPU id as often as it is listed';

CREATE FUNCTION resource_grant(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_grant(resources, resource_request) IS
    'the allocation that the request would get; NULL if it does not fit';

CREATE FUNCTION resource_take(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_take(resources, resource_request) IS
    'what is left once the request is granted; an error if it does not fit';

CREATE FUNCTION resources_minus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_minus(resources, resources) IS 'support: -';
CREATE OPERATOR - (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_minus);
COMMENT ON OPERATOR - (resources, resources) IS
    'what is left; an error if the allocation is not there';

CREATE FUNCTION resources_plus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_plus(resources, resources) IS 'support: +';
CREATE OPERATOR + (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_plus);
COMMENT ON OPERATOR + (resources, resources) IS 'the allocation given back';

CREATE FUNCTION resources_merge(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_merge(resources, resources) IS 'support: sum';

CREATE FUNCTION resources_final(resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resources_final(resources) IS 'support: sum';

CREATE AGGREGATE sum(resources) (
    SFUNC = resources_merge, STYPE = resources, SSPACE = 1024, COMBINEFUNC = resources_merge,
    FINALFUNC = resources_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(resources) IS
    'the total, with the version and labels that all inputs share';

CREATE FUNCTION resource_exhausted(available resources, names text[] DEFAULT '{cpu,memory}')
RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_exhausted(resources, text[]) IS 'whether any of these resources is 0';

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
COMMENT ON FUNCTION resource_shortfall(resources, resource_request) IS
    'what keeps a request off a node';

CREATE FUNCTION resource_charge(value resources, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum, max or max_gres';

CREATE FUNCTION resource_charge(value resource_request, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resource_request, text, text) IS
    'the billing rate of the least that a request takes';

CREATE FUNCTION resource_dominant_share(used resources, capacity resources) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_dominant_share(resources, resources) IS
    'the largest fraction used of any resource';

-- Resource pools

COMMENT ON TYPE resource_pool IS 'a cluster''s nodes, for asking what fits where';

CREATE FUNCTION resource_pool_step(internal, text, resources) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_step(internal, text, resources) IS 'support: resource_pool_agg';

CREATE FUNCTION resource_pool_final(internal) RETURNS resource_pool
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_final(internal) IS 'support: resource_pool_agg';

CREATE AGGREGATE resource_pool_agg(node text, available resources) (
    SFUNC = resource_pool_step, STYPE = internal, FINALFUNC = resource_pool_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE resource_pool_agg(text, resources) IS 'a pool from one row per node';

CREATE FUNCTION resource_pool_nodes(pool resource_pool)
RETURNS TABLE (node text, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_nodes(resource_pool) IS 'the nodes of a pool, by name';

CREATE FUNCTION resource_fit_count(pool resource_pool, request resource_request) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C COST 10 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_count(resource_pool, resource_request) IS
    'how many nodes the request fits';

CREATE FUNCTION resource_fit_nodes(pool resource_pool, request resource_request)
RETURNS TABLE (node text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_nodes(resource_pool, resource_request) IS
    'the nodes that the request fits, by name';

CREATE FUNCTION resource_explain(pool resource_pool, request resource_request)
RETURNS TABLE (resource text, needs float8, best float8, passing bigint, fit_without bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_explain(resource_pool, resource_request) IS
    'per need: the best on offer, the nodes that pass it, and those that would fit without it';

CREATE FUNCTION resource_place(
    pool resource_pool, requests resource_request[], strategy text DEFAULT 'first')
RETURNS TABLE (ordinal integer, node text, granted resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_place(resource_pool, resource_request[], text) IS
    'a queue placed in order, by the strategy first, best or spread; no room gives a NULL node';

-- Amounts in a unit, jobs that fit nowhere, and what is stranded

CREATE FUNCTION resource_amount(value resources, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resources, text, text) IS
    'one amount in a unit, such as GiB; make_resources takes MiB';

CREATE FUNCTION resource_amount(value resource_request, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resource_request, text, text) IS
    'one amount of a request in a unit';

COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum, max or max_gres';

CREATE FUNCTION resource_stranded(pool resource_pool, requests resource_request[])
RETURNS TABLE (node text, resource text, available float8, stranded float8, stopped_by text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_stranded(resource_pool, resource_request[]) IS
    'what is free on each node, and how much of it none of the requests that want it could use there';

CREATE FUNCTION resource_offer(value resources, partitions text[]) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_offer(resources, text[]) IS
    'a node''s resources, with its partitions among the labels';

CREATE FUNCTION resource_ask(request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_ask(resource_request, text, jsonb) IS
    'the least that a job takes of one node, with its features and partitions as conditions on an offer';

CREATE FUNCTION resource_fit_job(
    pool resource_pool, request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS TABLE (fits boolean, fitting_nodes bigint, needed_nodes bigint, stopped_by text, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 COST 100 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_job(resource_pool, resource_request, text, jsonb) IS
    'whether a job could run on a pool of offers, in one of its partitions, and if not why';

-- Shares over several resources

COMMENT ON TYPE share_resources IS
    'who is using which resources: exact sums per share, status and set of resources used';

COMMENT ON AGGREGATE share_tree_agg(text, text, float8, jsonb) IS
    'a tree whose shares have options: min, max, priority, user, inherit, resources';

CREATE FUNCTION share_resources_step(share_resources, text, text, resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_step(share_resources, text, text, resources, float8) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_merge(share_resources, share_resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources, float8) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_merge(share_resources, share_resources) IS 'support: share_resources_agg and sum';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources) IS 'usage of all resources from one row per job';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources, factor float8) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources, float8) IS
    'the same with each row multiplied, by its hours or its tasks, say';

CREATE AGGREGATE sum(share_resources) (
    SFUNC = share_resources_merge, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_resources) IS 'such summaries merged, exactly';

CREATE FUNCTION share_resources_rows(usage share_resources)
RETURNS TABLE (share text, status text, resource text, amount float8, jobs bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_rows(share_resources) IS
    'the sums in a summary, each with the count of rows that use that resource; sizes are in bytes';

CREATE FUNCTION share_resources_amount(usage share_resources, name text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_amount(share_resources, text) IS 'the usage of one resource';

CREATE FUNCTION share_resources_charge(usage share_resources, weights text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_charge(share_resources, text) IS
    'the usage in billing units, as a sum under Slurm''s TRESBillingWeights';

CREATE FUNCTION resource_report(
    tree share_tree, usage share_resources, capacity resources, guarantee text DEFAULT 'floor',
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, kind text, resource text, executing float8, queued float8,
    other float8, pledged float8, borrowed float8, available float8, dominant_resource text,
    dominant_share float8, level float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) IS
    'use against pledge for every share and resource, what each borrows and may still take, and who goes next';

CREATE FUNCTION resource_entitlements(
    tree share_tree, usage share_resources, capacity resources, method text DEFAULT 'drf',
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, demand float8,
    steady float8, entitled float8, limited_by text, bottleneck text, owed float8, reclaim float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) IS
    'what each share should get of every resource, is owed and must give back; method is drf or separate';

CREATE FUNCTION resource_check(
    tree share_tree, usage share_resources, capacity resources, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, queued float8,
    entitled float8, message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_check(share_tree, share_resources, resources, jsonb) IS
    'for each resource, the topmost shares that have work queued for it and run less than a fraction of their entitlement';

-- Usage over time

CREATE FUNCTION usage_seconds(started timestamptz, ended timestamptz, during tstzrange)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_seconds(timestamptz, timestamptz, tstzrange) IS
    'the seconds of a run inside a period; no start is 0, and no end runs to the period''s end';

CREATE FUNCTION usage_decayed(
    started timestamptz, ended timestamptz, half_life interval, as_of timestamptz)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_decayed(timestamptz, timestamptz, interval, timestamptz) IS
    'the seconds of a run up to as_of, with exponential decay';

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
COMMENT ON FUNCTION share_timeline_merge(share_timeline, share_timeline) IS
    'support: share_timeline_agg and sum';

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
COMMENT ON FUNCTION share_timeline_rows(share_timeline) IS
    'the amounts of a timeline, by the start of each bucket; idle buckets are left out';

CREATE FUNCTION share_history(
    tree share_tree, timeline share_timeline, capacity float8 DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_history(share_tree, share_timeline, float8) IS
    'use against pledge for every share in every bucket; capacity is a rate';

CREATE FUNCTION share_burn(
    tree share_tree, timeline share_timeline, granted share_usage,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_burn(share_tree, share_timeline, share_usage, share_usage, interval) IS
    'when each allocation is used up, at the rate of the lookback';

CREATE FUNCTION usage_period(period text, at timestamptz, timezone text) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period(text, timestamptz, text) IS
    'the period that a name such as last-month, 30d or 2026-11 means; one that is not over ends at that moment';

CREATE FUNCTION usage_period_whole(period text, at timestamptz) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_whole(text, timestamptz) IS
    'support: a named period with the part that is still to come';

CREATE FUNCTION usage_period_fitted(
    whole tstzrange, at timestamptz, bucket interval, runs bigint, first_start timestamptz,
    last_start timestamptz, first_end timestamptz, last_end timestamptz)
RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_fitted(tstzrange, timestamptz, interval, bigint, timestamptz, timestamptz, timestamptz, timestamptz) IS
    'support: that period, as far as there are runs to report';

CREATE FUNCTION usage_period_gap(
    during tstzrange, runs bigint, first_start timestamptz, last_start timestamptz,
    first_end timestamptz, last_end timestamptz)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_gap(tstzrange, bigint, timestamptz, timestamptz, timestamptz, timestamptz) IS
    'support: how the runs seem to miss a part of the period, or NULL';

CREATE FUNCTION share_budget(
    tree share_tree, timeline share_timeline, granted share_usage, at timestamptz,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days',
    options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_budget(
    share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb) IS
    'what is left of each allocation at a moment, and when it runs out or was used up';

CREATE FUNCTION share_budget_terms(
    tree share_tree, timeline share_timeline, granted share_usage, at timestamptz,
    committed share_usage, lookback interval, options jsonb)
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz, valid_from timestamptz,
    valid_to timestamptz, own boolean, since timestamptz)
    AS 'MODULE_PATHNAME', 'share_budget' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_budget_terms(
    share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb) IS
    'support: share_budget, with the dates of each row''s grants and the start of the usage that they need';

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
COMMENT ON FUNCTION duration_model_final(internal) IS 'support: duration_model_agg';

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
COMMENT ON FUNCTION duration_sample(duration_model, text, bigint, bigint, float8) IS
    'a draw in seconds, which depends only on the arguments';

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
COMMENT ON FUNCTION workload_final(internal) IS 'support: workload_agg';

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
COMMENT ON FUNCTION workload_jobs(workload) IS 'the jobs of a workload, in order';

CREATE FUNCTION workload_replay(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    job_id bigint, share text, submitted timestamptz, started timestamptz, ended timestamptz,
    cpus bigint, backfilled boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_replay(workload, bigint, text, jsonb, share_tree) IS
    'when each job would run under a policy; with a tree, in fair-share order';

CREATE FUNCTION workload_summary(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8, max_wait float8,
    bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_summary(workload, bigint, text, jsonb, share_tree) IS
    'the figures of that replay; times are in seconds';

CREATE FUNCTION workload_compare(workload workload, cpus bigint, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare(workload, bigint, text[]) IS
    'those figures for each policy; by default for all';

COMMENT ON TYPE cpu_snapshot IS 'how many processors are busy at each moment';

CREATE FUNCTION cpu_snapshot_step(internal, timestamptz, timestamptz, bigint) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_step(internal, timestamptz, timestamptz, bigint) IS
    'support: cpu_snapshot_agg';

CREATE FUNCTION cpu_snapshot_final(internal) RETURNS cpu_snapshot
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_final(internal) IS 'support: cpu_snapshot_agg';

CREATE AGGREGATE cpu_snapshot_agg(started timestamptz, ended timestamptz, cpus bigint) (
    SFUNC = cpu_snapshot_step, STYPE = internal, FINALFUNC = cpu_snapshot_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE cpu_snapshot_agg(timestamptz, timestamptz, bigint) IS
    'a timetable from one row per run; one with no end goes on for ever';

CREATE FUNCTION cpu_snapshot_slices(snapshot cpu_snapshot)
RETURNS TABLE (started timestamptz, ended timestamptz, cpus bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_slices(cpu_snapshot) IS
    'the stretches in which the number of busy processors stays the same';

CREATE FUNCTION cpu_snapshot_free(snapshot cpu_snapshot, capacity bigint, at timestamptz)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_free(cpu_snapshot, bigint, timestamptz) IS
    'the processors that are free at a moment; negative if overbooked';

CREATE FUNCTION cpu_snapshot_earliest(
    snapshot cpu_snapshot, capacity bigint, cpus bigint, duration interval,
    not_before timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_earliest(cpu_snapshot, bigint, bigint, interval, timestamptz) IS
    'the earliest start at which cpus are free for the duration; NULL for never';

CREATE FUNCTION workload_compare_shares(
    workload workload, cpus bigint, tree share_tree, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare_shares(workload, bigint, share_tree, text[]) IS
    'workload_compare with the queue in fair-share order; by default for all policies that allow it';

-- Scheduling on nodes

COMMENT ON TYPE schedule_jobs IS 'finished, running and waiting jobs, with what each asks of nodes';

CREATE FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_final(internal) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request) IS
    'support: schedule_jobs_agg';
COMMENT ON FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb) IS
    'support: schedule_jobs_agg';
COMMENT ON FUNCTION schedule_jobs_final(internal) IS 'support: schedule_jobs_agg';

CREATE AGGREGATE schedule_jobs_agg(
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request) (
    SFUNC = schedule_jobs_step, STYPE = internal, FINALFUNC = schedule_jobs_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE schedule_jobs_agg(text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request) IS
    'a set of jobs from one row each, as an accounting table has them';

CREATE AGGREGATE schedule_jobs_agg(
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request, details jsonb) (
    SFUNC = schedule_jobs_step, STYPE = internal, FINALFUNC = schedule_jobs_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE schedule_jobs_agg(text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb) IS
    'the same with the details that read_jobs gives: partitions, holds, dependencies, nodes';

CREATE FUNCTION schedule_jobs_rows(jobs schedule_jobs)
RETURNS TABLE (
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION schedule_jobs_rows(schedule_jobs) IS 'the jobs of a set, in order of submission and id';

CREATE FUNCTION schedule_plan(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, share text, partition text, ordinal bigint, priority bigint, starts_now boolean,
    planned_start timestamptz, planned_end timestamptz, nodes text[], granted resources[], reason text,
    detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_plan(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'each waiting job: whether it starts now and where, why not, and its start if all run to their time limits';

CREATE FUNCTION schedule_priorities(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, partition text, priority bigint, age_term float8, fairshare_term float8, size_term float8,
    partition_term float8, qos_term float8, association_term float8, tres_terms jsonb, nice bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_priorities(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'each waiting job''s priority in each of its partitions, term by term, as sprio has it';

CREATE FUNCTION schedule_remedies(
    pool resource_pool, jobs schedule_jobs, at timestamptz, job_id text, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (change text, value text, kept float8, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_remedies(resource_pool, schedule_jobs, timestamptz, text, share_tree, share_usage, jsonb) IS
    'the changes to one waiting job that would start it now, the smallest first';

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text) IS
    'a Slurm site''s settings as the options of schedule_plan and its kin; any file may be NULL';

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text, nodes text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text, text) IS 'the same with the nodes'' weights, and those that are down';

-- Forecasts and replays on nodes

CREATE FUNCTION schedule_forecast(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (job_id text, p10 timestamptz, p50 timestamptz, p90 timestamptz, basis text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_forecast(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'when each waiting job will start, with runtimes and arrivals learned from the set''s own past';

CREATE FUNCTION schedule_backtest(
    pool resource_pool, jobs schedule_jobs, during tstzrange, tree share_tree DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (moments bigint, forecasts bigint, median_error interval, limits_median_error interval, within_band float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_backtest(resource_pool, schedule_jobs, tstzrange, share_tree, jsonb) IS
    'how good forecasts would have been at moments of the past, beside those by the time limits';

CREATE FUNCTION schedule_replay(pool resource_pool, jobs schedule_jobs, tree share_tree DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, share text, partition text, submitted timestamptz, started timestamptz, ended timestamptz,
    observed_start timestamptz, nodes text[], granted resources[], backfilled boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_replay(resource_pool, schedule_jobs, share_tree, jsonb) IS
    'each finished job run again on the nodes, for as long as it ran';

CREATE FUNCTION schedule_tune(
    pool resource_pool, jobs schedule_jobs, tree share_tree, targets share_usage, during tstzrange,
    options jsonb DEFAULT '{}')
RETURNS TABLE (name text, weight float8, tuned_weight float8, target float8, delivered float8, limited_by text, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_tune(resource_pool, schedule_jobs, share_tree, share_usage, tstzrange, jsonb) IS
    'the weights under which a replay gives shares these percents of what is delivered, or why none do';

-- How long jobs waited

CREATE FUNCTION schedule_waits(jobs schedule_jobs, tree share_tree, during tstzrange, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits(schedule_jobs, share_tree, tstzrange, jsonb) IS
    'up the tree, the observed waits of the jobs that started in the period, and how many were waiting at its end';

CREATE FUNCTION job_wait(queued timestamptz, eligible timestamptz, started timestamptz, during tstzrange)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_wait(timestamptz, timestamptz, timestamptz, tstzrange) IS
    'support: the microseconds that a run waited, if it started in the period';

CREATE FUNCTION job_was_waiting(queued timestamptz, started timestamptz, ended timestamptz, during tstzrange)
RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_was_waiting(timestamptz, timestamptz, timestamptz, tstzrange) IS
    'support: whether a run was in the queue at the end of the period';

CREATE FUNCTION job_waiting_tasks(job_id text, tasks bigint)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_waiting_tasks(text, bigint) IS
    'support: how many jobs a waiting row stands for';

CREATE FUNCTION schedule_waits_of(tree share_tree, shares text[], waits bigint[], waiting share_usage)
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits_of(share_tree, text[], bigint[], share_usage) IS
    'support: the rows of schedule_waits with the total, from each run''s share and wait';

-- Readers

CREATE FUNCTION sacct_jobs(content text, timezone text DEFAULT NULL, columns text[] DEFAULT NULL)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION sacct_jobs(text, text, text[]) IS
    'the jobs in the output of sacct -P; by default in the session''s zone, with the header''s columns';

CREATE FUNCTION slurm_shares(content text)
RETURNS TABLE (name text, parent text, weight float8, options jsonb, raw_usage float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_shares(text) IS
    'the share tree in the output of sshare -P, or in sacctmgr''s listing or dump';

CREATE FUNCTION slurm_nodes(content text)
RETURNS TABLE (name text, state text, partitions text[], total resources, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_nodes(text) IS
    'the nodes in the output of scontrol show nodes, or of sinfo -N with delimiters';

CREATE FUNCTION swf_jobs(content text)
RETURNS TABLE (
    job_id bigint, submit_time bigint, wait_time float8, run_time float8, allocated_cpus bigint,
    cpu_time float8, used_memory float8, requested_cpus bigint, requested_time float8,
    requested_memory float8, status bigint, user_id bigint, group_id bigint, executable bigint,
    queue bigint, partition bigint, preceding_job bigint, think_time float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION swf_jobs(text) IS 'the jobs of a Standard Workload Format log, with -1 as NULL';

CREATE FUNCTION read_jobs(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_jobs(text, jsonb) IS 'the jobs in a file of any format, each once';

CREATE FUNCTION read_shares(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, weight float8, options jsonb, raw_usage float8, limits jsonb,
    valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_shares(text, jsonb) IS 'the share tree in a file of any format';

CREATE FUNCTION read_nodes(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, state text, partitions text[], total resources, available resources, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_nodes(text, jsonb) IS 'the nodes in a file of any format';

CREATE FUNCTION file_format(content text) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION file_format(text) IS 'the name of a file''s format, or NULL';

CREATE FUNCTION slurm_duration(text) RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_duration(text) IS
    'a length of time as Slurm writes it, such as 1-02:00:00; NULL for UNLIMITED';

-- What a job counts for

CREATE FUNCTION job_share(
    tree share_tree, share text, account text DEFAULT NULL, partition text DEFAULT NULL,
    owner text DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_share(share_tree, text, text, text, text) IS
    'the first that the tree has of share/partition, share, account, owner and, without an account, <none>; else the share';

CREATE FUNCTION job_status(
    state text, reason text DEFAULT NULL, eligible timestamptz DEFAULT NULL,
    details jsonb DEFAULT NULL, at timestamptz DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_status(text, text, timestamptz, jsonb, timestamptz) IS
    'the state, but RUNNING for a job that holds its cpus, and BLOCKED for one that is held, dependent or deferred';

CREATE FUNCTION job_ended(
    state text, started timestamptz, ended timestamptz, elapsed interval, at timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_ended(text, timestamptz, timestamptz, interval, timestamptz) IS
    'until when a job is charged; NULL if it never started, or is over and does not say since when';

CREATE FUNCTION job_rate(amount float8, started timestamptz, ended timestamptz, elapsed interval)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rate(float8, timestamptz, timestamptz, interval) IS
    'the amount, lowered so that a job that was suspended is charged for its elapsed time';

CREATE FUNCTION job_runtime(state text, started timestamptz, ended timestamptz, elapsed interval)
RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_runtime(text, timestamptz, timestamptz, interval) IS
    'how long a job ran, for a replay; NULL if it never ran or has not ended';

CREATE FUNCTION job_resources(
    state text, request resource_request, allocation resources, tasks bigint DEFAULT 1)
RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_resources(text, resource_request, resources, bigint) IS
    'what a job counts for: its allocation or, while it waits, its request, times its tasks';

CREATE FUNCTION job_rerun_request(request resource_request, allocation resources) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rerun_request(resource_request, resources) IS
    'what a finished job asks for in a replay: the amounts that it held, of the GPU types and labels that it asked for';

CREATE FUNCTION job_billing(
    value resources, partition text, qos text, weights jsonb, factors jsonb DEFAULT '{}',
    mode text DEFAULT 'sum')
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN coalesce(
        resource_charge(value, coalesce(weights ->> split_part(partition, ',', 1), weights ->> '*'), mode),
        nullif(resource_amount(value, 'billing'), 0)) * coalesce((factors ->> qos)::float8, 1);
COMMENT ON FUNCTION job_billing(resources, text, text, jsonb, jsonb, text) IS
    'the rate under the weights of its partition, or of *, or else as recorded; times the factor of its QOS';

CREATE FUNCTION resource_named(typed text)
RETURNS TABLE (name text, is_size boolean, is_compared boolean, noun text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 1;
COMMENT ON FUNCTION resource_named(text) IS 'support: what a resource''s name stands for';

CREATE FUNCTION job_status_stage(state text) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION job_status_stage(text) IS 'support: waiting, started or finished; NULL if the state does not tell';

CREATE FUNCTION read_jobs_piece(
    piece bytea, carry bytea, last boolean, options jsonb, purpose text, lines_before bigint,
    parts bigint)
RETURNS TABLE (
    step text, carry bytea, jobs bytea, sizes text, lines bigint, format text, from_slurm boolean,
    streams boolean, roles text, cpus bigint, format_name text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_jobs_piece(bytea, bytea, boolean, jsonb, text, bigint, bigint) IS
    'support: the packed jobs in one piece of a file, in parts that share no job';

CREATE FUNCTION read_shares_bytes(content bytea, options jsonb)
RETURNS TABLE (name text, parent text, weight float8, options jsonb, raw_usage float8, limits jsonb,
    valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_shares_bytes(bytea, jsonb) IS 'support: read_shares of a file''s bytes';

CREATE FUNCTION read_roles(subject text, headings text[], roles jsonb, purpose text)
RETURNS TABLE (role text, type text, heading text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_roles(text, text[], jsonb, text) IS
    'support: which of a table''s columns has each role';

CREATE FUNCTION packed_jobs(jobs bytea)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION packed_jobs(bytea) IS 'support: packed jobs as rows, each job once';

CREATE FUNCTION packed_job_ids(jobs bytea)
RETURNS TABLE (cluster text, job_id text, raw_id bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION packed_job_ids(bytea) IS 'support: the ids of packed jobs';

CREATE FUNCTION packed_job(
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint, stored bigint)
RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION packed_job(
    text, text, bigint, text, text, text, text, text, text, text, timestamptz, timestamptz,
    timestamptz, timestamptz, interval, interval, bigint, bigint, bigint, resource_request,
    resources, jsonb, float8, text, bigint, jsonb, bigint, bigint) IS
    'support: a table''s row as a packed job';

CREATE FUNCTION packed_job_changes(jobs bytea, stored_jobs bytea, one_run boolean, stored_zone text)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint, stored bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION packed_job_changes(bytea, bytea, boolean, text) IS
    'support: the rows that a table gets from packed jobs, and which stored row each replaces';

CREATE FUNCTION read_partitions(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, state text, is_default boolean, nodes text[], time_limit interval, billing text,
    total resources, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_partitions(text, jsonb) IS 'the partitions in the output of scontrol show partitions';

CREATE FUNCTION read_qos(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, priority bigint, usage_factor float8, limits jsonb, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_qos(text, jsonb) IS 'the qualities of service in the output of sacctmgr -P show qos';

CREATE FUNCTION read_config(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, value text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_config(text, jsonb) IS 'the settings in the output of scontrol show config';

-- Shares whose rows have dates

CREATE FUNCTION share_tree_at(shares json, at timestamptz) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_at(json, timestamptz) IS
    'the tree at one moment, from json_agg of rows that may have valid_from and valid_to';

CREATE FUNCTION share_stretches(shares json, during tstzrange DEFAULT '(,)')
RETURNS TABLE (during tstzrange, tree share_tree)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION share_stretches(json, tstzrange) IS 'each stretch of the period in which such rows make one tree';

CREATE FUNCTION share_changes(shares json, during tstzrange DEFAULT '(,)') RETURNS timestamptz[]
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_changes(json, tstzrange) IS 'the times within the period at which the tree changes';

CREATE FUNCTION share_tree_over(shares json, during tstzrange, under text DEFAULT NULL) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_over(json, tstzrange, text) IS
    'every share of the period, or of one branch in it, under its last parent; one that has lapsed has weight 0';

CREATE FUNCTION share_validity(shares json) RETURNS SETOF tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_validity(json) IS 'support: when each of the rows holds, in their order';

CREATE FUNCTION job_names(share text, account text DEFAULT NULL, partition text DEFAULT NULL, owner text DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_names(text, text, text, text) IS
    'a name for a timeline, which the share_dated functions charge as job_share does, by the tree of each time';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[])
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[]) IS
    'support: share_timeline_agg';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval, timezone text, cuts timestamptz[]) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[]) IS
    'the same with its buckets cut at these times too, such as those of share_changes';

CREATE FUNCTION share_dated_report(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, kind text, weight float8, percent float8, used float8,
    outside float8, pledged float8, ratio float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_report(json, share_timeline, float8, jsonb) IS
    'use against pledge over the timeline''s period, each stretch against the tree of its time; options: under, hours';

CREATE FUNCTION share_dated_chart(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_chart(json, share_timeline, float8, jsonb) IS 'that report as lines of text with bars';

CREATE FUNCTION share_dated_history(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_history(json, share_timeline, float8, jsonb) IS 'the same for every bucket';

CREATE FUNCTION share_dated_usage(shares json, timeline share_timeline)
RETURNS TABLE (during tstzrange, tree share_tree, usage share_usage)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION share_dated_usage(json, share_timeline) IS
    'each stretch of the timeline''s period with its tree, and the mean rates that were in use';

CREATE FUNCTION read_grants(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_grants(text, jsonb) IS
    'the grants in a CSV file, or the GrpTRESMins of Slurm''s associations, in amounts times hours; sizes are in GiB';

CREATE FUNCTION read_grants_bytes(content bytea, options jsonb, of_shares boolean)
RETURNS TABLE (
    share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz,
    from_slurm boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_grants_bytes(bytea, jsonb, boolean) IS
    'support: read_grants of a file''s bytes, or what a file of shares has of them';

-- HTML pages

CREATE FUNCTION share_html(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    timeline share_timeline DEFAULT NULL, totals boolean DEFAULT false,
    title text DEFAULT 'Share report', depth bigint DEFAULT NULL, fraction float8 DEFAULT 0.5,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_html(
    share_tree, share_usage, float8, share_timeline, boolean, text, bigint, float8, text[], text[])
    IS
    'the report as one HTML page; with totals it shows the timeline''s hours, not what is executing';

CREATE FUNCTION workload_html(
    workload workload, cpus bigint, policies text[] DEFAULT NULL, tree share_tree DEFAULT NULL,
    title text DEFAULT 'Scheduling policies')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_html(workload, bigint, text[], share_tree, text) IS
    'a comparison of policies as one HTML page';

CREATE FUNCTION share_page(
    tree share_tree, usage share_usage[] DEFAULT NULL, timelines share_timeline[] DEFAULT NULL,
    options jsonb DEFAULT '{}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_page(share_tree, share_usage[], share_timeline[], jsonb) IS
    'one HTML page with a value for each resource: of the present or, without usage, of the timelines'' period';

CREATE FUNCTION share_pages(
    tree share_tree, depth bigint, usage share_usage[] DEFAULT NULL,
    timelines share_timeline[] DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (file text, share text, html text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 100 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_pages(share_tree, bigint, share_usage[], share_timeline[], jsonb) IS
    'such a page for each share at a depth, with nothing of the others, and an index';

CREATE FUNCTION workload_page(
    workload workload, cpus bigint, policies text[] DEFAULT NULL, tree share_tree DEFAULT NULL,
    options jsonb DEFAULT '{}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_page(workload, bigint, text[], share_tree, jsonb) IS 'workload_html with options';

CREATE FUNCTION schedule_plan_page(plan jsonb, options jsonb DEFAULT '{}') RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_plan_page(jsonb, jsonb) IS
    'the rows of schedule_plan, with or without those of schedule_forecast, as one HTML page';

CREATE FUNCTION schedule_replay_page(results jsonb, options jsonb DEFAULT '{}') RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_replay_page(jsonb, jsonb) IS
    'the waits of several replays, a row each, as one HTML page';
