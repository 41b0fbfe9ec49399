package dev.assay.engine;

import java.util.List;

/** Models that use all that is portable, over the suite's sales, and above all where engines tend to differ. */
final class PortableSql {
    private PortableSql() {}

    static List<String> models() {
        return List.of("""
                SELECT id, id + price, price * price, -price, id / 2, price / 0, n // 2, 5 // (id - 1), n % 3, abs(price),
                  sign(f), round(price), round(price, 2), round(f), round(f, 2), floor(price), ceil(f), trunc(f), pow(id, 2), sqrt(id),
                  price::INTEGER, f::INTEGER, f::DECIMAL(5,2), price::DECIMAL(5,2), price::DOUBLE, '12'::BIGINT, TRY_CAST(n AS INTEGER),
                  1.50, -2, 1e0, true, NULL::DATE, nullif(n, 0), coalesce(price, 0), greatest(n, 1, NULL), least(price, 1),
                  CASE WHEN n > 0 THEN 'up' WHEN n IS NULL THEN NULL ELSE 'down' END, CASE id WHEN 1 THEN 1.5 ELSE 2 END,
                  n BETWEEN 0 AND 7, n NOT IN (7, NULL), n IS DISTINCT FROM 7, NOT (id = 1 OR price < 0), day < '2026-01-01'
                FROM silver.t_v1""", """
                SELECT id, upper(name), lower(name), length(name), trim(name), ltrim(name, 'St'), rtrim(name), left(name, 2), right(name, 2),
                  substring(name, 2), substring(name, 2, 3), substring(name, 0, 2), replace(name, 'a', '$1'), contains(name, 'a'),
                  starts_with(name, 'S'), ends_with(name, 'e'), strpos(name, 'a'), md5(name), sha256(name), name LIKE '%\\b%',
                  name NOT ILIKE 's%', name || id, concat(name, price, day, ts, id > 1), concat_ws('-', name, n),
                  'it''s \\n ${env:HOME} `x`' AS "a `b`.c", day + 1, day - DATE '2026-01-01', day + INTERVAL 1 MONTH,
                  ts - INTERVAL '90 minutes', year(day), quarter(ts), extract(month FROM ts), day(day), dayofweek(day), isodow(day),
                  dayofyear(day), week(day), hour(ts), minute(ts), second(ts), last_day(day), make_date(2026, id, 1), ts::DATE,
                  ts::TIMESTAMP, date_trunc('month', day), date_trunc('week', ts), date_diff('day', day, DATE '2026-06-01'),
                  strftime(ts, '%Y-%m-%dT%H:%M:%S')
                FROM silver.t_v1""", """
                SELECT upper(t.name) AS name, count(*), count(DISTINCT price), count(*) FILTER (WHERE n > 0), sum(n), sum(price) AS total,
                  avg(id), round(avg(price), 1), min(day), max(ts), bool_or(n > 0), median(id), var_pop(id),
                  rank() OVER (ORDER BY sum(price) DESC)
                FROM silver.t_v1 t GROUP BY upper(name) HAVING count(*) > 0""", """
                WITH newest AS (
                  SELECT * EXCLUDE (f), lag(id, 1, 0) OVER (ORDER BY id) AS before,
                    sum(price) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) AS moving
                  FROM silver.t_v1 QUALIFY row_number() OVER (PARTITION BY name ORDER BY day DESC) = 1),
                cheapest(id) AS (SELECT id FROM silver.t_v1 ORDER BY price LIMIT 3)
                SELECT id, max(before) AS before, sum(moving) AS moving, label
                FROM newest LEFT JOIN (VALUES (1, 'one'), (2, 'two')) v(id, label) USING (id)
                WHERE id IN (SELECT id FROM cheapest) AND EXISTS (FROM silver.t_v1 s WHERE s.id > newest.id)
                GROUP BY ALL
                UNION ALL (SELECT DISTINCT silver.t_v1.id, (SELECT max(id) FROM cheapest), NULL, 'other'
                           FROM silver.t_v1 ANTI JOIN cheapest c ON c.id = t_v1.id)""");
    }
}
