-- Numbers and times as people save them. A value that could mean two things is read as the rest of
-- its column shows, or for dates the whole file; if that shows nothing, it is an error. `place` says where the value stands.

CREATE OR REPLACE FUNCTION pg_temp.csv_number(value text, mark text, place text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    digits text := replace(regexp_replace(value, '(?<=\d)[ \u00a0\u202f''\u2019](?=\d{3}(\D|$))| ?%$', '', 'g'), U&'\2212', '-');
BEGIN
    IF digits ~ '^[-+]?[1-9]\d{0,2}[.,]\d{3}$' THEN
        IF mark = '' THEN
            RAISE '%: "%" may have decimals or thousands. Say which with --decimal point or --decimal comma.', place, value;
        END IF;
    ELSIF digits ~ '^[-+]?\d*,\d+([eE][-+]?\d+)?$|^[-+]?\d{1,3}(\.\d{3})+(,\d*|\.\d{3})$' THEN
        mark := ',';
    ELSIF digits ~ '^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$|^[-+]?\d{1,3}(,\d{3})+(\.\d*|,\d{3})$' THEN
        mark := '.';
    ELSIF upper(digits) IN ('NULL', 'NA', 'N/A', '\N') THEN
        RETURN NULL;
    ELSE
        RAISE '%: "%" is not a number', place, value;
    END IF;
    RETURN CASE mark WHEN ',' THEN translate(digits, ',.', '.') ELSE replace(digits, ',', '') END;
END $$;

CREATE OR REPLACE FUNCTION pg_temp.csv_time(value text, day_order text, place text) RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
    part text[] := regexp_match(value, '^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d),?( .*|)$');
BEGIN
    IF upper(value) IN ('NULL', 'NA', 'N/A', '\N', 'UNKNOWN', 'NONE') THEN
        RETURN NULL;
    ELSIF part IS NULL THEN
        RETURN value::timestamptz;
    ELSIF day_order = '' AND part[2] <> '.' AND part[1]::integer <> part[3]::integer THEN
        RAISE '%: "%" may have the day or the month first. Say which with --dates dmy or --dates mdy.', place, value;
    END IF;
    RETURN to_date(concat_ws(' ', part[1], part[3], part[4]), CASE day_order WHEN 'mdy' THEN 'MM DD ' ELSE 'DD MM ' END || repeat('Y', length(part[4]))) || part[5];
EXCEPTION WHEN data_exception THEN
    RAISE '%: "%" is not a date and time', place, value;
END $$;

-- Seconds, [D-]HH:MM:SS as Slurm has it, or words. PostgreSQL alone would read 2-00:00:00 as two years.
CREATE OR REPLACE FUNCTION pg_temp.csv_duration(value text, place text) RETURNS interval LANGUAGE plpgsql AS $$
BEGIN
    IF value ~ '^\d+:\d+$' THEN
        RAISE '%: "%" may be hours or minutes. Write it as HH:MM:SS.', place, value;
    END IF;
    RETURN CASE WHEN upper(value) NOT IN ('UNLIMITED', 'PARTITION_LIMIT') THEN regexp_replace(replace(value, ',', '.'), '^(\d+)-', '\1 days ') END;
EXCEPTION WHEN data_exception THEN
    RAISE '%: "%" is not a duration', place, value;
END $$;

-- The expression that reads a column of a CSV file as a type. Plain values skip the functions above.
CREATE OR REPLACE FUNCTION pg_temp.from_csv(relation text, field text, heading text, type text, file text, delimiter text, "decimal" text, dates text)
RETURNS text LANGUAGE plpgsql COST 1000000 AS $$
DECLARE
    value text := format('nullif(btrim(%s, E'' \t\u00a0''), '''')', field);
    place text := format('format(''%%s, line %%s, column %%s'', %L, line, %L)', file, heading);
    shown text;
BEGIN
    IF type = 'float8' THEN
        -- With no evidence, 1,234 has decimals where semicolons separate, and 1.234 where they do not.
        EXECUTE format($q$
            SELECT CASE WHEN comma AND NOT point THEN ',' WHEN point AND NOT comma THEN '.' WHEN comma THEN ''
                        WHEN %L = ';' THEN CASE WHEN any_point THEN '' ELSE ',' END ELSE CASE WHEN any_comma THEN '' ELSE '.' END END
            FROM (SELECT bool_or(clear AND v ~ ',[^.,]*$' AND v !~ ',.*,' OR v ~ '\..*\.') AS comma, bool_or(v ~ ',') AS any_comma,
                         bool_or(clear AND v ~ '\.[^.,]*$' AND v !~ '\..*\.' OR v ~ ',.*,') AS point, bool_or(v ~ '\.') AS any_point
                  FROM (SELECT DISTINCT %s FROM %s) d (v), LATERAL (SELECT v !~ '^[-+]?[1-9]\d{0,2}[.,]\d{3}$') c (clear)) e$q$,
            delimiter, value, relation) INTO shown;
        shown := CASE "decimal" WHEN 'point' THEN '.' WHEN 'comma' THEN ',' ELSE shown END;
        RETURN format('CASE WHEN %s IS NULL OR %1$s ~ %2$L THEN %1$s::float8 ELSE pg_temp.csv_number(%1$s, %3$L, %4$s) END',
                      value, CASE shown WHEN '.' THEN '^\d+\.?\d*$' ELSE '^\d+$' END, shown, place);
    ELSIF type = 'timestamptz' THEN
        EXECUTE format($q$SELECT CASE WHEN bool_or(r::text ~ '[,"] *(1[3-9]|[23]\d)[-/.]\d\d?[-/.]\d{2,4}[ ",)]') THEN 'dmy'
                                      WHEN bool_or(r::text ~ '[,"] *\d\d?[-/.](1[3-9]|[23]\d)[-/.]\d{2,4}[ ",)]') THEN 'mdy' ELSE '' END
                          FROM %s r$q$, relation) INTO shown;
        -- A replay's submissions may count from any moment.
        RETURN format('CASE WHEN %s ~ %L THEN to_timestamp(%1$s::float8) ELSE pg_temp.csv_time(%1$s, %3$L, %4$s) END',
                      value, CASE WHEN heading ~* '^submit' THEN '^\d+$' ELSE '^\d{9,11}(\.\d+)?$' END, coalesce(nullif(dates, ''), shown), place);
    ELSIF type = 'interval' THEN
        RETURN format('CASE WHEN %s ~ ''^\d+$'' THEN %1$s::interval ELSE pg_temp.csv_duration(%1$s, %2$s) END', value, place);
    END IF;
    RETURN value;
END $$;
