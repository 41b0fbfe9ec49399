-- One SELECT a line, each of which the guard accepts. Between them they fill every field of the tree that can hold a node.
SELECT 1, -2.50, 1e3, 'é', NULL, true, 170141183460469231731687303715884105727, x'ff', INTERVAL 3 DAY, DATE '2026-01-01'
SELECT a, t.b AS c, silver.t.box.d, #1, ?, DEFAULT FROM silver.t
SELECT $name FROM silver.t
SELECT a::DECIMAL(10, 2), TRY_CAST(b AS STRUCT(x INT[], y MAP(TEXT, INT[3]))), c::JSON, d::ENUM('u', 'v'), e::mine(1) FROM silver.t
SELECT a COLLATE NOCASE, b BETWEEN 1 AND 2, c NOT BETWEEN 1 AND 2, d AT TIME ZONE 'UTC' FROM silver.t
SELECT a = 1 AND b <> 2 OR c < 3 AND d > 4, a <= 1, a >= 1, a IS DISTINCT FROM b, a IS NOT DISTINCT FROM b FROM silver.t
SELECT NOT a, a IS NULL, a IS NOT NULL, coalesce(a, b), TRY(a), a IN (1, 2), a NOT IN (1), a IN b, a IS TRUE FROM silver.t
SELECT ARRAY[1, 2], [1, 2][1], l[1:2], l[:], l[1:2:-1], (s).x, {a: 1}, MAP {1: 2}, (1, 2), j -> 'a', j ->> 'b' FROM silver.t
SELECT CASE WHEN a THEN 1 WHEN b THEN 2 END, CASE a WHEN 1 THEN 2 ELSE 3 END, if(a, b, c), nullif(a, b) FROM silver.t
SELECT list_transform(l, x -> x + 1), list_reduce(l, lambda x, y: x + y), [x * 2 FOR x IN l IF x > 1] FROM silver.t
SELECT a LIKE 'a%' ESCAPE '!', a SIMILAR TO 'b', a.lower(), system.main.abs(a), extract(year FROM d), f(x := 1) FROM silver.t
SELECT count(DISTINCT a) FILTER (b), list(a ORDER BY b DESC NULLS FIRST), mode() WITHIN GROUP (ORDER BY a), sum(a) EXPORT_STATE FROM silver.t
SELECT (SELECT 1), EXISTS (FROM silver.u), a IN (FROM silver.u), a > ALL (FROM silver.u), ARRAY(FROM silver.u ORDER BY 1) FROM silver.t
SELECT sum(DISTINCT a ORDER BY c) FILTER (d) OVER (PARTITION BY b ORDER BY c ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE TIES) FROM silver.t
SELECT lag(a, 1, 0 IGNORE NULLS) OVER w, rank() OVER w, fill(a) OVER w, nth_value(a, 2) OVER w FROM silver.t WINDOW w AS (ORDER BY b)
SELECT sum(a) OVER (ORDER BY b RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(a) OVER (ORDER BY b GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM silver.t
SELECT sum(a) OVER (ORDER BY b GROUPS CURRENT ROW), sum(a) OVER (ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM silver.t
SELECT * EXCLUDE (a, t.b) REPLACE (c + 1 AS c) RENAME (d AS e), t.*, * LIKE 'a%' FROM silver.t
SELECT min(COLUMNS(*)), COLUMNS('a.*') AS "x_\0", COLUMNS(c -> c LIKE 'a%'), coalesce(*COLUMNS(['a', 'b'])) FROM silver.t
SELECT DISTINCT ON (a) b FROM silver.t WHERE c GROUP BY ALL HAVING d QUALIFY row_number() OVER () = 1 ORDER BY ALL LIMIT 1 OFFSET 2
SELECT DISTINCT a FROM silver.t ORDER BY a ASC NULLS LAST LIMIT 10% OFFSET 1
SELECT grouping(a) FROM silver.t GROUP BY GROUPING SETS ((a, b), ()), ROLLUP (c), CUBE (d, e)
FROM silver.t x(a) TABLESAMPLE 10% USING SAMPLE reservoir(5 ROWS) REPEATABLE (7)
FROM (FROM silver.t) TABLESAMPLE bernoulli(1%), range(3) TABLESAMPLE 1
FROM silver.t LEFT JOIN silver.u ON a = b RIGHT JOIN gold.v USING (c) FULL JOIN gold.w ON true NATURAL JOIN gold.x CROSS JOIN gold.y
FROM silver.t SEMI JOIN silver.u ON a ANTI JOIN gold.v ON b ASOF LEFT JOIN gold.w ON c >= d POSITIONAL JOIN gold.x
FROM (silver.t JOIN silver.u ON a) j(x), LATERAL (SELECT x) l(y), unnest([1]) WITH ORDINALITY u(z, n)
FROM (VALUES (1, 'a'), (2, 'b')) v(a, b)
VALUES (1), (2)
TABLE silver.t
FROM silver.t PIVOT (sum(a) AS s, count(*) FOR b IN (1 AS one, NULL) (c, d) IN (('x', 'y')) GROUP BY e) p(x)
PIVOT silver.t ON a || b IN ('x') USING sum(c) ORDER BY 1 LIMIT 1
UNPIVOT silver.t ON COLUMNS(* EXCLUDE (a)) INTO NAME n VALUE v
FROM silver.t UNPIVOT INCLUDE NULLS ((x, y) FOR n IN ((a, b) AS ab, (c, d)))
SELECT ARRAY(SELECT 1 UNION ALL SELECT 2 ORDER BY -1)
DESCRIBE silver.t
SUMMARIZE SELECT a FROM silver.t
FROM silver.t UNION FROM silver.u UNION ALL BY NAME FROM gold.v EXCEPT ALL FROM gold.w INTERSECT FROM gold.x ORDER BY 1
WITH a(x) AS MATERIALIZED (FROM silver.t), b AS NOT MATERIALIZED (FROM a) FROM a UNION FROM b LIMIT (FROM b)
WITH RECURSIVE r(i) AS (WITH s AS (SELECT 1) FROM s UNION ALL SELECT i + 1 FROM r WHERE i < 3) FROM r
WITH RECURSIVE r(k, v) USING KEY (k) AS (SELECT 1, 1 UNION SELECT k, v + 1 FROM recurring.r WHERE v < 3) FROM r
