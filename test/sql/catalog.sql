\pset format unaligned
\pset tuples_only
CREATE TEMP VIEW members AS
SELECT classid, objid FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'fairshare');
CREATE TEMP VIEW functions AS
SELECT *, obj_description(oid, 'pg_proc') LIKE 'support:%' AS support FROM pg_proc
WHERE oid IN (SELECT objid FROM members WHERE classid = 'pg_proc'::regclass);

-- The public signatures. A released line never changes: users' views and queries depend on it.
SELECT format('%s(%s) -> %s', proname, pg_get_function_arguments(oid), pg_get_function_result(oid)) COLLATE "C"
FROM functions WHERE NOT support ORDER BY 1;
SELECT pg_describe_object(classid, objid, 0) COLLATE "C" FROM members
WHERE classid NOT IN ('pg_proc'::regclass, 'pg_type'::regclass) ORDER BY 1;

-- Every part is parallel safe, while an answer starts workers of its own. And every object but an array type has a comment.
SELECT 'not parallel safe', count(*) FROM functions WHERE proparallel <> 's' AND proname !~ '^fairshare_';
SELECT 'without a comment', count(*) FROM members
WHERE NOT EXISTS (SELECT FROM pg_description WHERE (classoid, objoid) = (classid, objid))
  AND objid NOT IN (SELECT typarray FROM pg_type);

-- Whatever returns rows does more work than an operator, and says so.
SELECT 'without a cost', count(*) FROM functions WHERE proretset AND NOT support AND procost = 1;
