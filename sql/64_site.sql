-- Readers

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
