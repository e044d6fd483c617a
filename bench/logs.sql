-- A table of jobs like KTH's: mostly narrow, in powers of two, running from seconds to a day, with loose
-- estimates, and arriving so as to give a load of 70%.
CREATE PROCEDURE make_log(name text, jobs integer, machine integer, widest integer) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM setseed(0.5);
    EXECUTE format($q$
        CREATE UNLOGGED TABLE %I AS
        WITH job AS (
            SELECT id, least(1 << floor(log(2, %s * 1.3)::float8 * random() ^ 1.7)::int, %2$s) AS cpus, ceil(exp(2.3 + 9 * random())) AS runtime,
                   -ln(1 - random()) AS gap, 'user_' || floor(200 * random() ^ 2) AS owner
            FROM generate_series(1, %3$s) id)
        SELECT id, to_timestamp(floor(sum(gap) OVER (ORDER BY id) * avg(cpus * runtime) OVER () / (0.7 * %4$s))) AS submitted,
               runtime * interval '1 s' AS runtime, 60 * ceil(runtime * (1 + 3 * random()) / 60) * interval '1 s' AS estimate, cpus, owner
        FROM job$q$, name, widest, jobs, machine);
END $$;
