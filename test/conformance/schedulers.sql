-- Other schedulers' logs. Each folder has the runs with a record of their end in its expected.csv, in whole seconds.
CREATE TABLE schedulers (format text, files int, runs int);
INSERT INTO schedulers VALUES ('pbs', 4, 227);
INSERT INTO schedulers VALUES ('gridengine', 5, 27);
INSERT INTO schedulers VALUES ('lsf', 3, 96);
INSERT INTO schedulers VALUES ('htcondor', 20, 75);

CREATE TABLE files (path text, hex text);
\copy files FROM PROGRAM 'cd schedulers && for f in */*/*; do printf "%s," $f; od -An -v -tx1 $f | tr -d " \n"; echo; done' (FORMAT csv)
CREATE TABLE expected (folder text, job_id text, owner text, account text, queue text, submitted bigint, started bigint, ended bigint, cpus bigint);
\copy expected FROM PROGRAM 'cd schedulers && for f in */*/expected.csv; do sed "1d; s|^|${f%/*},|" $f; done' (FORMAT csv)

-- Each file holds all of its folder's runs, but files that end in a job's id are read together.
CREATE TABLE readings AS
SELECT split_part(path, '/', 1) AS format, folder, regexp_replace(path, '\.\d+\.\d+$', '') AS reading, convert_from(decode(hex, 'hex'), 'UTF8') AS content
FROM files, regexp_replace(path, '/[^/]*$', '') folder
WHERE path !~ 'expected.csv$' AND folder || '/expected.csv' IN (SELECT path FROM files) AND split_part(path, '/', 1) IN (SELECT format FROM schedulers);

CREATE FUNCTION seconds(moment timestamptz) RETURNS bigint RETURN floor(extract(epoch FROM moment));
CREATE TABLE found AS
SELECT format, reading, (job_id, owner, account, partition, seconds(submitted), seconds(started), seconds(ended), cpus)::text AS run
FROM readings, read_jobs(content) WHERE started IS NOT NULL AND details #> '{run,record,open}' IS NULL;
CREATE TABLE wanted AS
SELECT format, reading, (job_id, owner, account, queue, submitted, started, ended, cpus)::text AS run
FROM (SELECT DISTINCT format, folder, reading FROM readings) r JOIN expected USING (folder);

SELECT agree('files of ' || format, count(content), count(*) FILTER (WHERE file_format(content) = format), files)
FROM schedulers LEFT JOIN readings USING (format) GROUP BY format, files ORDER BY format;
SELECT agree('runs of ' || format, count(run), count(*) FILTER (WHERE found.run = wanted.run), runs)
FROM schedulers LEFT JOIN (found FULL JOIN wanted USING (format, reading, run)) USING (format) GROUP BY format, runs ORDER BY format;
