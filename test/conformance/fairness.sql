-- Figures from the tests and manuals of YARN, KAI Scheduler and Volcano.
CREATE TABLE cases (example text, guarantee text, capacity float8, name text, weight float8, min float8, max float8,
                    demand float8, priority int, entitled float8);
\copy cases FROM 'entitlements/cases.csv' (FORMAT csv, HEADER match)

SELECT agree('entitlements', count(*), count(*) FILTER (WHERE near(e.entitled, c.entitled)), 44)
FROM (SELECT example, guarantee, capacity, share_usage_agg(name, 'queued', demand) AS usage,
             share_tree_agg(name, NULL, weight, jsonb_build_object('min', min, 'max', max, 'priority', priority)) AS tree
      FROM cases GROUP BY 1, 2, 3) g
CROSS JOIN share_entitlements(tree, usage, capacity, guarantee) e JOIN cases c USING (example, name);

-- Every column of sshare on a real cluster, to its six decimals.
\set fair_tree `cat slurm/exact/sshare-fairtree.psv`
\set doubled `cat slurm/exact/sshare-fairtree-physics-doubled.psv`
\set classic `cat slurm/exact/sshare-classic.psv`
\set oblivious `cat slurm/exact/sshare-oblivious.psv`
CREATE TABLE sshare AS
SELECT file, algorithm, n, strpos(f[1], ltrim(f[1])) AS depth, concat_ws('/', ltrim(f[1]), f[2]) AS name, f[2] AS login, f[3] AS shares,
       f[4]::float8 AS norm_shares, f[5]::float8 AS raw_usage, f[6]::float8 AS norm_usage, f[7]::float8 AS effective_usage,
       f[8]::float8 AS factor, CASE algorithm WHEN 'fair_tree' THEN f[9]::float8 END AS level_fs
FROM (VALUES ('fair tree', 'fair_tree', :'fair_tree'), ('physics doubled', 'fair_tree', :'doubled'),
             ('classic', 'classic', :'classic'), ('depth-oblivious', 'depth_oblivious', :'oblivious')) v (file, algorithm, content),
     string_to_table(content, E'\n') WITH ORDINALITY l (line, n), string_to_array(line, '|', '') f
WHERE n > 1;

SELECT agree('sshare, ' || file, count(*), count(*) FILTER (
           WHERE near(f.norm_shares, s.norm_shares, 5.01e-7) AND f.raw_usage = s.raw_usage AND near(f.norm_usage, s.norm_usage, 5.01e-7)
             AND near(f.effective_usage, s.effective_usage, 5.01e-7) AND near(f.level_fs, s.level_fs, 5.01e-7)
             AND near(f.factor, s.factor, 5.01e-7)), 39)
FROM (SELECT file, algorithm, share_usage_agg(name, raw_usage) FILTER (WHERE login IS NOT NULL) AS usage,
             share_tree_agg(name, (SELECT name FROM sshare p WHERE p.file = s.file AND p.n < s.n AND p.depth < s.depth ORDER BY n DESC LIMIT 1),
                            coalesce(nullif(shares, 'parent')::float8, 1),
                            jsonb_build_object('user', login IS NOT NULL, 'inherit', shares = 'parent')) AS tree
      FROM sshare s GROUP BY 1, 2) g
CROSS JOIN share_factors(tree, usage, algorithm) f JOIN sshare s USING (file, name)
GROUP BY file;
