-- The same job as a script in one DuckDB file. It runs once for each batch, with the variable `file` set.
-- It keeps no original, writes no open table format, audits nothing, names one reason for a reject, and lets DuckDB round.

CREATE TABLE IF NOT EXISTS bronze AS
SELECT *, '' AS batch, now()::TIMESTAMP AS ingested_at
FROM read_csv(getvariable('file'), header = true, all_varchar = true) LIMIT 0;

INSERT INTO bronze
SELECT *, getvariable('file'), now()
FROM read_csv(getvariable('file'), header = true, all_varchar = true);

CREATE TEMP TABLE judged AS
WITH typed AS (
    SELECT * EXCLUDE (batch, ingested_at) REPLACE (
        TRY_CAST(amount AS DECIMAL(10, 2)) AS amount,
        TRY_CAST(order_date AS DATE) AS order_date,
        TRY_CAST(updated_at AS TIMESTAMP) AS updated_at)
    FROM bronze
    WHERE batch = getvariable('file'))
SELECT *,
       CASE WHEN regexp_matches(order_id, '^ORD-[0-9]{10}$') IS NOT TRUE THEN 'order_id'
            WHEN customer_id IS NULL OR category IS NULL THEN 'missing value'
            WHEN (status IN ('created', 'paid', 'cancelled', 'refunded')) IS NOT TRUE THEN 'status'
            WHEN (amount >= 0) IS NOT TRUE THEN 'amount'
            WHEN (currency IN ('EUR', 'USD', 'GBP')) IS NOT TRUE THEN 'currency'
            WHEN order_date IS NULL OR updated_at IS NULL THEN 'time'
       END AS fault
FROM typed;

CREATE TABLE IF NOT EXISTS quarantine AS SELECT order_id, fault, '' AS batch FROM judged LIMIT 0;
CREATE TABLE IF NOT EXISTS silver AS SELECT * EXCLUDE (fault) FROM judged LIMIT 0;

INSERT INTO quarantine SELECT order_id, fault, getvariable('file') FROM judged WHERE fault IS NOT NULL;

MERGE INTO silver AS stored
USING (SELECT * EXCLUDE (fault) FROM judged WHERE fault IS NULL
       QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) = 1) AS newest
USING (order_id)
WHEN MATCHED AND newest.updated_at >= stored.updated_at THEN UPDATE
WHEN NOT MATCHED THEN INSERT;

CREATE OR REPLACE TABLE gold AS
SELECT order_date, category, currency, sum(amount) AS revenue, count(*) AS orders_count
FROM silver
WHERE status = 'paid'
GROUP BY ALL;
