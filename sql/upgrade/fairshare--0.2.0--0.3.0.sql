\echo Use "ALTER EXTENSION fairshare UPDATE" to load this file. \quit

CREATE FUNCTION slurm_tres(tres text, names jsonb) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_tres(text, jsonb) IS
    'a list of slurmdbd''s such as 1=8,2=16000,1001=2, given the names of the site''s own ids';

ALTER FUNCTION share_entitlements(share_tree, share_usage, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION share_alerts(share_tree, share_usage, float8, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) CALLED ON NULL INPUT;
