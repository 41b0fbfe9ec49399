-- A start for changes to the text itself
WITH c AS (SELECT t.a, p, sum(u.b) OVER (PARTITION BY p) AS s FROM silver.t JOIN silver.u USING (p))
SELECT p, max(s) AS "größte", list(a ORDER BY a)[1] AS first FROM c WHERE a::TEXT LIKE '1%' GROUP BY ALL
