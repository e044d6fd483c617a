\set VERBOSITY terse
SET timezone = 'Europe/Zurich';
SET client_min_messages = error;

-- Read a file as the command does: in pieces of random sizes up to `most`, and then part by part.
CREATE FUNCTION pg_temp.in_pieces(file bytea, options jsonb, most integer) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    taken integer := 0;
    kept_from integer;
    size integer;
    answer record;
    carry bytea := '';
    parts bytea[] := array_fill(''::bytea, '{3}');
BEGIN
    LOOP
        size := floor(random() * (most + 1));
        answer := read_jobs_piece(substr(file, taken + 1, size), carry, taken + size > length(file), options, 'rows', 0, 3);
        taken := taken + size;
        carry := answer.carry;
        FOR part IN 1 .. 3 LOOP
            size := split_part(answer.sizes, ' ', part);
            parts[part] := parts[part] || substr(answer.jobs, 1, size);
            answer.jobs := substr(answer.jobs, size + 1);
        END LOOP;
        EXIT WHEN answer.step = 'done';
        kept_from := CASE WHEN answer.step <> 'go on' THEN coalesce(kept_from, taken) END;
        taken := CASE answer.step WHEN 'again' THEN kept_from ELSE taken END;
    END LOOP;
    RETURN (SELECT string_agg(j::text, E'\n' ORDER BY line) FROM unnest(parts) part, packed_jobs(part || coalesce(carry, '')) j);
EXCEPTION WHEN data_exception THEN
    RETURN 'error: ' || SQLERRM;
END $$;

CREATE FUNCTION pg_temp.whole(file text, options jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT string_agg(j::text, E'\n' ORDER BY line) FROM read_jobs(file, options) j);
EXCEPTION WHEN data_exception THEN
    RETURN 'error: ' || SQLERRM;
END $$;

\set sacct `cat test/data/slurm/sacct-X-duplicates.psv`
CREATE TEMP TABLE files (name text, file text, options jsonb DEFAULT '{}');
INSERT INTO files (name, file) VALUES
    ('sacct, twice over', :'sacct' || E'\n' || :'sacct'),
    ('a resize, with spaces around the bars', E'\uFEFFA title\n\nJobID | State | Submit | Start | End | AllocCPUS\n6 | RESIZING | 5 | 10 | 20 | 8\n7 | RUNNING | 5 | 10 | | 1\n6 | COMPLETED | 5 | 10 | 70 | 2'),
    ('a name that comes last', E'JobID|User|JobName\n1|größe|two\n\nlines\n2|b|x|y\nand ☃'),
    ('sacct from a spreadsheet', E'"JobID";"JobName";"Start";"AllocTRES"\n1;"a;\nb";01/02/2026 10:00;cpu=1\n;;;\n2;c;13/02/2026 10:00;cpu=2'),
    ('CSV with late evidence', E'"A title\n"share","a\nnote",amount,start\na,,1,2026-01-01\n"b\n""c""",,"1,500",01/02/2026\nc,,2,03/04/2026\n\nd,,"2,5",03/14/2026'),
    ('CSV with none', E'share,amount,start\na,1,2026-01-01\nb,1,01/02/2026\nc,1,01/03/2026'),
    ('CSV with a total', E'share,amount\na,1.500\nTotal,1.500\n,'),
    ('CSV with an open quote', E'share,amount\na,1\n"b,2\nc,3'),
    ('a short row', E'JobID|JobName|User|State\n1|a|ana|RUNNING\n2|b|ana\n3|c|ana|RUNNING'),
    ('free text', E'JobID|JobName|State|Constraints|Start|SubmitLine\n1|a|b\nc|RUNNING|x|y|1767258000|sbatch a |\nwc | sort\n2|d|PENDING||Unknown|srun'),
    ('scontrol', E'$ scontrol\nJobId=1 JobName=a\nb\n   UserId=ana(1) GroupId=g(1)\n   JobState=RUNNING NumCPUs=2\n   Command=x\n\nJobId=2 NumCPUs=1 Command=y'),
    ('JSON', E'\uFEFF{"meta": {"a": ["}", "\\""]}, "errors": [],\n"jobs": [{"job_id": 1, "name": "größe", "job_state": "RUNNING", "cpus": 2},{"job_id": 2,\n"job_state": ["PENDING"]}], "x": 12}'),
    ('JSON cut short', E'{"jobs": [{"job_id": 1, "job_state": "RUNNING"},'),
    ('SWF with parts', E'1 0 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1\n1 0 0 4 4 -1 -1 8 60 -1 2 1 1 1 1 1 1 1\n1 -1 2 5 4 -1 -1 8 60 -1 3 1 1 1 1 1 1 1\n'
                        '2 5 1 4 4 -1 -1 8 60 -1 2 1 1 1 1 1 1 1\n2 -1 2 5 4 -1 -1 8 60 -1 4 1 1 1 1 1 1 1\n'),
    ('SWF', E'; UnixStartTime: 1000\n;\n1 0 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1\n; x\n2 5 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1');
INSERT INTO files VALUES ('no header', E'\n1|ana|4|\n2|ben|8|', '{"columns":"JobID,User,AllocCPUS"}'),
                         ('CSV with no header', E'a;1,500\n"b\nc";2', '{"columns":"share,amount"}');
\set pbs `cat test/data/pbs/accounting/*`
\set grid `cat test/data/gridengine/accounting`
\set grid_json `sed -n 3,5p test/data/gridengine/accounting.jsonl`
INSERT INTO files (name, file) VALUES ('PBS', :'pbs'), ('Grid Engine', :'grid'), ('Grid Engine as JSON', :'grid_json');
\set lsf `sed -n '1,3p;6p' test/data/lsf/lsb.acct`
\set condor `sed "/ProcId = 1 Owner/q" test/data/htcondor/history`
\set condor_json `head -n 2 test/data/htcondor/history.jsonl`
INSERT INTO files (name, file) VALUES ('LSF', replace(:'lsf', './run', E'a\nb')), ('HTCondor', :'condor'), ('HTCondor as JSON', :'condor_json');

-- Wherever the cuts fall, and whatever ends the lines, the jobs or the error are those of the whole file.
SELECT FROM setseed(0.3);
SELECT name, substring(min(whole) FILTER (WHERE line_end = E'\n') FROM '^error: (.{1,30})') AS error, count(whole) AS readings,
       count(*) FILTER (WHERE pg_temp.in_pieces(convert_to(saved, 'UTF8'), options, most) IS DISTINCT FROM whole) AS differing
FROM files, unnest(ARRAY[E'\n', E'\r\n', E'\r']) line_end, replace(file || E'\n', E'\n', line_end) saved,
     pg_temp.whole(saved, options) whole, unnest('{1,2,5,9,20,50,120,400,3000}'::int[]) most
WHERE length(file) < 1000 * most GROUP BY name ORDER BY name COLLATE "C";

-- Bytes that no piece left are refused.
SELECT step FROM read_jobs_piece('', 'nonsense', true, '{}', 'rows', 0, 1);
SELECT count(*) FROM packed_jobs('\x10000000ffffffff00000000ffffff7f');
