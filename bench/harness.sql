-- Timing, memory and test data for the benchmarks.
CREATE EXTENSION fairshare;

CREATE FUNCTION milliseconds(query text, jit boolean) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz := clock_timestamp();
BEGIN
    PERFORM set_config('jit', jit::text, true);
    EXECUTE query;
    RETURN 1000 * extract(epoch FROM clock_timestamp() - started);
END $$;

CREATE FUNCTION verdict(met boolean, target text) RETURNS text
RETURN coalesce(format(' (target %s: ', target) || CASE met WHEN true THEN 'met)' WHEN false THEN 'MISSED)' END, '');

CREATE FUNCTION median(numbers float8[]) RETURNS float8
RETURN (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY n) FROM unnest(numbers) n);

-- The median and the range of the rounds' ratios. The target is `faster` times faster, or at most `costs` times as long.
CREATE FUNCTION outcome(label text, us float8[], them float8[], faster float8 DEFAULT NULL, costs float8 DEFAULT NULL) RETURNS text
RETURN (SELECT format('%-58s %8s ms against %8s ms: %s times %s, %s to %s in %s rounds', label,
                      round(median(us)::numeric, 1), round(median(them)::numeric, 1), round(median(array_agg(ratio))::numeric, 2),
                      CASE WHEN faster IS NULL THEN 'as long' ELSE 'faster' END, round(min(ratio)::numeric, 2), round(max(ratio)::numeric, 2), count(*))
               || verdict(coalesce(median(array_agg(ratio)) >= faster, median(array_agg(ratio)) <= costs), coalesce(faster, costs)::text)
        FROM unnest(us, them) t (ours, theirs), LATERAL (SELECT CASE WHEN faster IS NULL THEN ours / theirs ELSE theirs / ours END) r (ratio));

-- Run our query and its opponents in turns. In a round each runs twice, an opponent with JIT off and
-- on, and the least time of either side counts. An opponent that takes twice as long as another is not run again.
CREATE FUNCTION race(label text, ours text, opponents text[], faster float8 DEFAULT NULL,
                     costs float8 DEFAULT NULL, rounds integer DEFAULT 5, jobs bigint DEFAULT NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    us float8[];
    them float8[];
    times float8[];
BEGIN
    FOR round IN 1 .. rounds LOOP
        us[round] := least(milliseconds(ours, false), milliseconds(ours, false));
        times := ARRAY(SELECT least(milliseconds(opponent, false), milliseconds(opponent, true)) FROM unnest(opponents) opponent);
        them[round] := min(took) FROM unnest(times) took;
        opponents := ARRAY(SELECT opponent FROM unnest(opponents, times) o (opponent, took) WHERE took <= 2 * them[round]);
    END LOOP;
    RETURN outcome(label, us, them, faster, costs) || coalesce(', ' || to_char(jobs / median(us) * 1000, 'FM999,999,999') || ' jobs/s', '');
END $$;

-- A race counts only if both sides give the same answer.
CREATE FUNCTION require_equal(cases bigint, equal bigint) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF (cases > 0 AND cases = equal) IS NOT TRUE THEN
        RAISE 'only % of % results are equal', equal, cases;
    END IF;
    RETURN format('all %s results are equal', cases);
END $$;

CREATE FUNCTION near(a float8, b float8) RETURNS boolean
RETURN abs(a - b) <= 1e-9 * greatest(abs(a), 1);

CREATE FUNCTION process_megabytes(field text) RETURNS float8
RETURN substring(pg_read_file('/proc/self/status') FROM field || ':\s*(\d+) kB')::float8 / 1024;

-- How far a query raises the backend's peak address space, which counts all that it allocates,
-- touched or not. Call it first thing in a new connection.
CREATE FUNCTION memory(label text, query text, at_most float8 DEFAULT NULL) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    before float8 := process_megabytes('VmSize');
    used float8;
BEGIN
    EXECUTE 'EXPLAIN ANALYZE ' || query;
    used := process_megabytes('VmPeak') - before;
    RETURN format('%-58s %8s MB', label, round(used)) || verdict(used <= at_most, at_most::text);
END $$;

-- A tree of n shares in which each branch has `fan_out` children.
CREATE TABLE shares (name text PRIMARY KEY, parent text, weight float8);
CREATE PROCEDURE make_shares(n integer, fan_out integer DEFAULT 10) LANGUAGE sql AS $$
    TRUNCATE shares;
    SELECT setseed(0.1);
    INSERT INTO shares
    SELECT 'share_' || i, 'share_' || nullif((i - 1) / fan_out, 0), 1 + floor(100 * random())
    FROM generate_series(1, n) i;
$$;

-- One of that tree's leaves, skewed by the cube of a uniform draw.
CREATE FUNCTION random_leaf(n integer) RETURNS text
RETURN 'share_' || n - floor(0.9 * n * random() ^ 3)::integer;

CREATE UNLOGGED TABLE jobs (id bigint, share text, status text, hs float8);
CREATE PROCEDURE make_jobs(shares integer, n integer) LANGUAGE sql AS $$
    TRUNCATE jobs;
    INSERT INTO jobs
    SELECT i, random_leaf(shares), ('{running,sent,activated,queued,holding}'::text[])[1 + floor(5 * random())],
           1 + floor(100000 * random()) / 100
    FROM generate_series(1, n) i;
$$;
