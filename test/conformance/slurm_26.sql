-- The command on the past of a real Slurm 26.05 cluster, against sreport.
\setenv PGTZ UTC

CREATE TABLE sreport (cluster text, account text, login text, person text, resource text, seconds float8);
\copy sreport FROM PROGRAM 'grep -h ^larch slurm-26/past/sreport-accounts-cpu.psv slurm-26/past/sreport-accounts-gpu.psv' (FORMAT csv, DELIMITER '|')

CREATE TABLE report (name text, resource text, hours float8);
\copy report FROM PROGRAM 'for resource in cpu gres/gpu; do fairshare report --site slurm-26/past --period 2026-12-31T11:00..2026-12-31T12:00 --resource $resource --format csv | awk -F, -v OFS=, -v r=$resource ''NR > 1 { print $1, r, $7 }''; done' (FORMAT csv)

-- faro was deleted. What sreport charges to root is idle time in reservations, and no job's.
SELECT agree('the users that remain, against sreport', count(*), count(*) FILTER (WHERE near(hours * 3600, seconds)), 20)
FROM sreport s LEFT JOIN report r ON (r.name, r.resource) = (account || '/' || login, s.resource)
WHERE login NOT IN ('faro', 'root');

SELECT agree('the account of a deleted user, against sreport', count(*), count(*) FILTER (WHERE near(hours * 3600, seconds)), 2)
FROM sreport s LEFT JOIN report r ON (r.name, r.resource) = (account, s.resource)
WHERE account = 'neuro' AND login IS NULL;
