-- The command's GPU-hours and billing, against Slurm's own.
\setenv PGTZ UTC

CREATE TABLE sreport (cluster text, account text, login text, person text, resource text, seconds float8);
\copy sreport FROM PROGRAM 'grep ^sitea slurm/rollup/sreport-gres-gpu.psv' (FORMAT csv, DELIMITER '|')
\set totals `fairshare report --shares slurm/sshare-fairtree.psv --jobs slurm/rollup/sacct-X-truncated.psv --period 2026-12-25T11:48..2026-12-25T12:00 --resource gpu --format json`
SELECT agree('GPU-hours, against sreport', count(*), count(*) FILTER (WHERE near(executing * 3600, coalesce(seconds, 0))), 39)
FROM json_to_recordset(:'totals') r (name text, executing float8) FULL JOIN sreport ON name = concat_ws('/', account, login);

-- sshare rounds down. It also charged ken, at the rate 2.5, for 8 seconds in which his job was suspended.
\set sshare `cat slurm/sshare-fairtree.psv`
\set totals `fairshare report --shares slurm/sshare-fairtree.psv --jobs slurm/sacct-X-duplicates.psv --period all --resource billing --billing batch:CPU=1.0,Mem=0.25G --billing bigmem:CPU=1.0,Mem=0.125G --billing gpu:CPU=1.0,Mem=0.25G,GRES/gpu=8 --qos-factor free=0 --qos-factor high=2 --format json`
SELECT agree('billing, against sshare', count(*),
             count(*) FILTER (WHERE floor(executing * 3600 + CASE name WHEN 'chem/ken' THEN 8 * 2.5 ELSE 0 END + 1e-6) = raw_usage), 24)
FROM json_to_recordset(:'totals') r (name text, executing float8) JOIN slurm_shares(:'sshare') USING (name) WHERE raw_usage IS NOT NULL;
