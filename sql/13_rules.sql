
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
