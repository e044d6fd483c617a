-- Read sacct output from standard input into :relation, a chunk at a time. :store is the statement
-- that stores sacct_jobs(NEW.content).
CREATE TEMP TABLE chunks (lines_before integer, content text);
SELECT format('CREATE FUNCTION pg_temp.store_chunk() RETURNS trigger LANGUAGE plpgsql AS %L', format($body$
    DECLARE
        stored bigint;
    BEGIN
        %s;
        GET DIAGNOSTICS stored = ROW_COUNT;
        PERFORM set_config('fairshare.stored', (current_setting('fairshare.stored')::bigint + stored)::text, false);
        RETURN NULL;
    EXCEPTION
        WHEN data_exception THEN
            -- Read it again below as many lines as came before, so that the error has the file's number.
            PERFORM FROM sacct_jobs(repeat(E'\n', NEW.lines_before) || NEW.content);
            RAISE;
        WHEN not_null_violation THEN
            RAISE 'a job has no JobIDRaw or no Submit, by which it is known again. Add both to sacct --format.';
    END$body$, :'store')) \gexec
CREATE TRIGGER store BEFORE INSERT ON chunks FOR EACH ROW EXECUTE FUNCTION pg_temp.store_chunk();
SET fairshare.stored = 0;
\copy chunks FROM PROGRAM 'awk -f chunks.awk'
