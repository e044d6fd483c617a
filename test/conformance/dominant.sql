-- Figures from the papers on dominant resource fairness, and from the tests of Kueue, Volcano, Mesos, YARN and KAI.
\set cases `cat dominant/cases.json`
CREATE TABLE cases AS
SELECT c ->> 'name' AS label, c ->> 'function' AS function, c -> 'expected' AS expected, (c ->> 'tolerance')::float8 AS tolerance,
       coalesce(c #>> '{arguments,method}', 'drf') AS method, coalesce(c #>> '{arguments,guarantee}', 'floor') AS guarantee,
       (c ->> 'capacity')::resources AS capacity,
       (SELECT share_tree_agg(name, parent, weight, options) FROM jsonb_to_recordset(c -> 'shares') s (name text, parent text, weight float8, options jsonb)) AS tree,
       (SELECT share_resources_agg(share, status, resources::resources)
        FROM jsonb_to_recordset(c -> 'jobs') j (share text, status text, resources text)) AS usage
FROM jsonb_array_elements(:'cases') c;

CREATE TABLE results AS
SELECT label, to_jsonb(r) AS result FROM cases, resource_report(tree, usage, capacity, guarantee) r WHERE function = 'resource_report'
UNION ALL
SELECT label, to_jsonb(r) FROM cases, resource_entitlements(tree, usage, capacity, method, guarantee) r WHERE function = 'resource_entitlements';

CREATE VIEW figures AS
SELECT c.label, wanted ->> 'name' AS name, wanted ->> 'resource' AS resource, key, value, result -> key AS found,
       coalesce(result -> key = value OR CASE WHEN jsonb_typeof(value) = 'number' AND jsonb_typeof(result -> key) = 'number'
                THEN near(value::float8, (result -> key)::float8, tolerance * greatest(1, abs(value::float8))) END, false) AS same
FROM cases c CROSS JOIN jsonb_array_elements(expected) e (wanted)
LEFT JOIN results r ON (r.label, result ->> 'name', result ->> 'resource') = (c.label, wanted ->> 'name', wanted ->> 'resource')
CROSS JOIN jsonb_each(wanted);

SELECT * FROM figures WHERE NOT same;
SELECT agree('shares over several resources', count(*), count(*) FILTER (WHERE same), 29) FROM (SELECT bool_and(same) FROM figures GROUP BY label) c (same);
