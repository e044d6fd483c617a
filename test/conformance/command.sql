-- The command on a real Slurm cluster's output, against what Slurm itself says.
\setenv PGTZ UTC

-- Each share, and each of those that it counts for.
\set sshare `cat slurm/sshare-fairtree.psv`
CREATE TABLE tree AS SELECT name, parent FROM slurm_shares(:'sshare');
CREATE RECURSIVE VIEW lineage (share, name) AS
SELECT name, name FROM tree UNION ALL SELECT share, parent FROM lineage JOIN tree USING (name) WHERE parent IS NOT NULL;

-- sreport leaves out those who used nothing.
CREATE TABLE sreport (cluster text, account text, login text, person text, resource text, seconds float8);
\copy sreport FROM PROGRAM 'grep ^sitea slurm/rollup/sreport-cpu.psv' (FORMAT csv, DELIMITER '|')
\set totals `fairshare report --shares slurm/sshare-fairtree.psv --jobs slurm/rollup/sacct-X-truncated.psv --period 2026-12-25T11:48..2026-12-25T12:00 --format csv`
SELECT agree('report --period, against sreport', count(*), count(*) FILTER (WHERE near(f[7]::float8 * 3600, coalesce(seconds, 0))), 39)
FROM (SELECT string_to_array(line, ',') FROM string_to_table(:'totals', E'\n') line OFFSET 1) r (f)
FULL JOIN sreport ON f[1] = concat_ws('/', account, login);

-- Fields are counted from the end, since a job's name may hold a bar or a line break. A step has no user.
CREATE TABLE sacct (share text, state text, elapsed interval, requested int, allocated int);
\copy sacct FROM PROGRAM 'awk -F"|" -v OFS=, ''NR > 1 && NF > 18 && $(NF-18) { print $(NF-17) "/" $(NF-18), $(NF-14), $(NF-9), $(NF-7), $(NF-6) }'' slurm/sacct.psv' (FORMAT csv)
CREATE VIEW expected AS
SELECT name, coalesce(sum(allocated) FILTER (WHERE state = 'RUNNING'), 0) AS executing,
       coalesce(sum(requested) FILTER (WHERE state = 'PENDING'), 0) AS queued,
       coalesce(sum(allocated * extract(epoch FROM elapsed) / 3600), 0) AS hours
FROM lineage LEFT JOIN sacct USING (share) GROUP BY name;

\set demo `make -s -C "$CHECKOUT" demo SHARES="$PWD/slurm/sshare-fairtree.psv" JOBS="$PWD/slurm/sacct.psv"`
SELECT agree('make demo, against sacct', count(*), count(*) FILTER (WHERE (f[2]::int, f[3]::int) = (executing, queued)), 39)
FROM regexp_matches(:'demo', '^ +(\S+) +\| +[\d.]+ \| +(\d+) \| +(\d+) \|', 'gn') f FULL JOIN expected ON name = f[1];

-- The README's line as it stands, in the month after. It must ask sacct for December, and for November to compare with.
-- A page rounds to three digits.
\set page `"$CHECKOUT/test/conformance/readme" slurm/sshare-fairtree.psv slurm/sacct.psv 2027-01-05 '-S 2026-11-01T00:00:00 -E 2027-01-01T00:00:00' slurm/scontrol-nodes.txt`
SELECT agree('the README''s page, against sacct', count(*), count(*) FILTER (WHERE near(f[2]::float8, hours, hours * 0.005)), 39)
FROM regexp_matches(:'page', '<span>([^ <]+)(?: <small>[^<]*</small>)?</span><i [^>]*>([\d.]+)', 'g') f
FULL JOIN expected ON name = f[1];
