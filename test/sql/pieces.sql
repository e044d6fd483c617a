\set VERBOSITY terse
SET timezone = 'Europe/Zurich';
SET client_min_messages = error;

-- Ask as the command does, with the file in pieces of random sizes up to `most`, or whole. A load is undone.
CREATE FUNCTION pg_temp.ask(topic text, options jsonb, file bytea, most integer) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    taken integer := 0;
    size integer;
    wanted text;
    answer text;
BEGIN
    PERFORM fairshare_ask(topic, (options || '{"jobs": ["file"]}')::text, '');
    LOOP
        wanted := kind FROM fairshare_next();
        EXIT WHEN wanted IS NULL;
        WHILE wanted = 'jobs' AND taken <= length(file) LOOP
            size := coalesce(floor(random() * (most + 1)), length(file) + 1);
            PERFORM fairshare_take('file', substr(file, taken + 1, size), taken + size > length(file));
            taken := taken + size;
        END LOOP;
    END LOOP;
    answer := content FROM fairshare_reply();
    RAISE '%', CASE topic WHEN 'load' THEN (SELECT string_agg(j::text, E'\n' ORDER BY j::text) FROM in_pieces j) ELSE answer END;
EXCEPTION WHEN raise_exception THEN
    RETURN SQLERRM;
WHEN data_exception THEN
    RETURN 'error: ' || SQLERRM;
END $$;

\set sacct `cat test/data/slurm/sacct-X-duplicates.psv`
CREATE TEMP TABLE files (name text, file text, options jsonb DEFAULT '{}');
INSERT INTO files (name, file) VALUES
    ('sacct, twice over', :'sacct' || E'\n' || :'sacct'),
    ('a resize, with spaces around the bars', E'\uFEFFA title\n\nJobID | State | Submit | Start | End | AllocCPUS\n6 | RESIZING | 5 | 10 | 20 | 8\n7 | RUNNING | 5 | 10 | | 1\n6 | COMPLETED | 5 | 10 | 70 | 2'),
    ('a name that comes last', E'JobID|Submit|User|JobName\n1|1767258000|größe|two\n\nlines\n2|1767258000|b|x|y\nand ☃'),
    ('sacct from a spreadsheet', E'"JobID";"JobName";"Submit";"AllocTRES"\n1;"a;\nb";01/02/2026 10:00;cpu=1\n;;;\n2;c;13/02/2026 10:00;cpu=2'),
    ('CSV with late evidence', E'"A title\n"share","a\nnote",amount,start\na,,1,2026-01-01\n"b\n""c""",,"1,500",01/02/2026\nc,,2,03/04/2026\n\nd,,"2,5",03/14/2026'),
    ('CSV with none', E'share,amount,start\na,1,2026-01-01\nb,1,01/02/2026\nc,1,01/03/2026'),
    ('CSV with a total', E'share,amount\na,1.500\nTotal,1.500\n,'),
    ('CSV with an open quote', E'share,amount\na,1\n"b,2\nc,3'),
    ('a short row', E'JobID|JobName|User|State\n1|a|ana|RUNNING\n2|b|ana\n3|c|ana|RUNNING'),
    ('free text', E'JobID|JobName|State|Constraints|Submit|SubmitLine\n1|a|b\nc|RUNNING|x|y|1767258000|sbatch a |\nwc | sort\n2|d|PENDING||1767258000|srun'),
    ('scontrol', E'$ scontrol\nJobId=1 JobName=a\nb\n   UserId=ana(1) GroupId=g(1)\n   JobState=RUNNING NumCPUs=2\n   Command=x\n\nJobId=2 NumCPUs=1 Command=y'),
    ('JSON', E'\uFEFF{"meta": {"a": ["}", "\\""]}, "errors": [],\n"jobs": [{"job_id": 1, "name": "größe", "job_state": "RUNNING", "cpus": 2},{"job_id": 2,\n"job_state": ["PENDING"]}], "x": 12}'),
    ('JSON cut short', E'{"jobs": [{"job_id": 1, "job_state": "RUNNING"},'),
    ('SWF with parts', E'1 0 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1\n1 0 0 4 4 -1 -1 8 60 -1 2 1 1 1 1 1 1 1\n1 -1 2 5 4 -1 -1 8 60 -1 3 1 1 1 1 1 1 1\n'
                        '2 5 1 4 4 -1 -1 8 60 -1 2 1 1 1 1 1 1 1\n2 -1 2 5 4 -1 -1 8 60 -1 4 1 1 1 1 1 1 1\n'),
    ('SWF', E'; UnixStartTime: 1000\n;\n1 0 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1\n; x\n2 5 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1');
INSERT INTO files VALUES ('no header', E'\n1|ana|4|1767258000|\n2|ben|8|1767258000|', '{"header":"JobID,User,AllocCPUS,Submit"}'),
                         ('CSV with no header', E'a;1,500\n"b\nc";2', '{"header":"share,amount"}');
\set pbs `cat test/data/pbs/accounting/*`
\set grid `cat test/data/gridengine/accounting`
\set grid_json `sed -n 3,5p test/data/gridengine/accounting.jsonl`
INSERT INTO files (name, file) VALUES ('PBS', :'pbs'), ('Grid Engine', :'grid'), ('Grid Engine as JSON', :'grid_json');
\set lsf `sed -n '1,3p;6p' test/data/lsf/lsb.acct`
\set condor `sed "/ProcId = 1 Owner/q" test/data/htcondor/history`
\set condor_json `head -n 2 test/data/htcondor/history.jsonl`
INSERT INTO files (name, file) VALUES ('LSF', replace(:'lsf', './run', E'a\nb')), ('HTCondor', :'condor'), ('HTCondor as JSON', :'condor_json');

BEGIN;
SELECT FROM fairshare_ask('load', '{"jobs": ["none"], "jobs_table": "in_pieces"}', '');
SELECT FROM fairshare_next();
COMMIT;

-- Wherever the cuts fall, and whatever ends the lines, the rows, the figures or the error are those of the whole file.
\set wide ''
\getenv wide TEST_WIDE
SET test.wide = :'wide';
CREATE TEMP TABLE readings (name text, topic text, whole text, cut text);
DO $$
DECLARE
    form record;
    whole text;
    most integer;
BEGIN
    PERFORM setseed(0.3);
    FOR form IN
        SELECT name, topic, options || more AS options, convert_to(replace(file || E'\n', E'\n', line_end), 'UTF8') AS saved
        FROM files, unnest(ARRAY[E'\n', E'\r\n', E'\r']) line_end,
             (VALUES ('load', jsonb '{"jobs_table": "in_pieces"}'), ('report', '{"format": "csv"}'),
                     ('history', '{"format": "csv", "bucket": "10 years", "now": "2027-01-01"}')) t (topic, more)
        WHERE line_end = E'\n' OR topic = 'report' OR current_setting('test.wide') <> ''
    LOOP
        whole := pg_temp.ask(form.topic, form.options, form.saved, NULL);
        COMMIT;
        FOREACH most IN ARRAY '{1,2,5,9,20,50,120,400,3000}'::int[] LOOP
            CONTINUE WHEN length(form.saved) >= 1000 * most;
            INSERT INTO readings VALUES (form.name, form.topic, whole, pg_temp.ask(form.topic, form.options, form.saved, most));
            COMMIT;
        END LOOP;
    END LOOP;
END $$;
SELECT name, string_agg(DISTINCT topic, ' ') FILTER (WHERE whole !~ '^error: ') AS answered, count(*) >= 20 AS many,
       count(*) FILTER (WHERE cut IS DISTINCT FROM whole) AS differing
FROM readings GROUP BY name ORDER BY name COLLATE "C";
DROP TABLE in_pieces;
