-- One cluster's nodes, tree, partitions, QOS and settings, from text and from JSON.
CREATE TABLE files (name text, content text);
\copy files FROM PROGRAM 'for f in slurm-site/before/* slurm-json/*-nodes-* slurm-json/*-assoc* slurm-json/*-partitions-*; do printf "%s,\"" ${f##*/}; sed s/\"/\"\"/g $f; echo \"; done' (FORMAT csv)
CREATE FUNCTION file(wanted text) RETURNS text RETURN (SELECT content FROM files WHERE name = wanted);

SELECT agree('nodes, from scontrol and from JSON', count(*), count(*) FILTER (WHERE a IS NOT DISTINCT FROM b), 8)
FROM read_nodes(file('scontrol-nodes.txt')) a FULL JOIN read_nodes(file('sinfo.json')) b USING (name);

-- sinfo has other words for the states, and was not asked for reasons.
SELECT agree('nodes, from sinfo and from JSON', count(*), count(*) FILTER (
           WHERE (a.partitions, a.total, a.available, a.details) = (b.partitions, b.total, b.available, b.details - 'reason' - 'since')), 8)
FROM read_nodes(file('sinfo-N.psv')) a FULL JOIN read_nodes(file('sinfo.json')) b USING (name);

-- A partition's GPUs count only at a site that accounts for them.
SELECT agree('partitions hold what their nodes do', count(*), count(*) FILTER (
           WHERE p.nodes = n.names AND (SELECT bool_and(resource_amount(p.total, r) = resource_amount(n.total, r))
                                        FROM unnest('{cpu,memory}'::text[]) r)), 5)
FROM (VALUES ('scontrol-partitions.txt', 'scontrol-nodes.txt'), ('slurm-partitions-24.11.json', 'slurm-nodes-24.11.json')) f (partitions, nodes),
     read_partitions(file(f.partitions)) p,
     LATERAL (SELECT array_agg(name ORDER BY name) AS names, sum(total) AS total FROM read_nodes(file(f.nodes)) WHERE p.name = ANY (partitions)) n;

SELECT agree('associations, against the server''s reading of the JSON', count(*), count(*) FILTER (
           WHERE s.weight = (a ->> 'shares_raw')::float8 AND s.limits -> 'QOS' @> (a -> 'qos') AND s.limits -> 'QOS' <@ (a -> 'qos')
             AND s.parent IS NOT DISTINCT FROM nullif(a ->> CASE a ->> 'user' WHEN '' THEN 'parent_account' ELSE 'account' END, '')), 18)
FROM read_shares(file('slurmdb-associations-24.11.json')) s
FULL JOIN jsonb_array_elements(file('slurmdb-associations-24.11.json')::jsonb -> 'associations') a
    ON s.name = concat_ws('/', a ->> 'account', nullif(a ->> 'user', ''));

SELECT agree('each association''s QOS exist', count(*), count(*) FILTER (
           WHERE limits -> 'QOS' = (SELECT jsonb_agg(name ORDER BY name) FROM read_qos(file('qos.psv'))) AND limits ->> 'DefaultQOS' = 'normal'), 22)
FROM read_shares(file('assoc.psv'));

-- The same listing without its fourth column, RawShares.
SELECT agree('weights from NormShares', count(*), count(*) FILTER (WHERE near(a.part, b.weight, 1e-6)), 22)
FROM (SELECT name, weight / sum(weight) OVER (PARTITION BY parent) AS part FROM read_shares(file('sshare.psv'))) a
FULL JOIN read_shares(regexp_replace(file('sshare.psv'), '^((?:[^|]*\|){3})[^|]*\|', '\1', 'gn')) b USING (name);

SELECT agree('priority weights, against sprio', count(*), count(*) FILTER (WHERE value = ANY (string_to_array(split_part(file('sprio-w.psv'), E'\n', 2), '|'))), 5)
FROM read_config(file('scontrol-config.txt')) WHERE name ~ '^PriorityWeight(Age|FairShare|JobSize|Partition|QOS)$';
