-- Largest remainder over a million rows. Whole weights keep the opponent exact in bigint.
SELECT FROM setseed(0.6);
CREATE TABLE parts AS SELECT id, 1 + floor(100000 * random())::bigint AS weight FROM generate_series(1, 1000000) id;
VACUUM (FREEZE, ANALYZE);

\set ours 'SELECT id, share_apportion(123456789012, weight) OVER () AS units FROM parts'
\set stock 'SELECT id, whole + (row_number() OVER (ORDER BY remainder DESC, id) <= 123456789012 - (sum(whole) OVER ())::bigint)::integer AS units FROM (SELECT id, 123456789012 * weight / total AS whole, 123456789012 * weight % total AS remainder FROM (SELECT id, weight, (sum(weight) OVER ())::bigint AS total FROM parts) t) q'
SELECT require_equal(count(*), count(*) FILTER (WHERE a.units = b.units)) FROM (:ours) a FULL JOIN (:stock) b USING (id);
SELECT race('a million rows, against window functions', format('SELECT max(units) FROM (%s) a', :'ours'),
            ARRAY[format('SELECT max(units) FROM (%s) a', :'stock')], faster => 2, rounds => 3);
