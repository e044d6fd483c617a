-- Set :relation to the table or view that :name names: as it is spelt, else as SQL would read it.
-- :new_relation is what to call it if there is none.
SELECT coalesce(to_regclass(quote_ident(:'name')), to_regclass(qualified), to_regclass(as_sql))::text AS relation,
       coalesce(qualified, quote_ident(:'name')) AS new_relation
FROM (SELECT (SELECT format('%I.%I', nspname, substr(:'name', length(nspname) + 2)) FROM pg_namespace
              WHERE starts_with(:'name', nspname || '.') ORDER BY length(nspname) DESC LIMIT 1),
             substring(:'name' FROM '^(?:(?:\w+|"(?:[^"]|"")+")\.)?(?:\w+|"(?:[^"]|"")+")$')) n (qualified, as_sql) \gset
