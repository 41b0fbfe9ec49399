-- The job of baseline.sql on Spark and Iceberg. It runs once for each batch, whose path stands in for ${file}.

CREATE OR REPLACE TEMP VIEW arriving USING csv OPTIONS (header true, path '${file}');

CREATE TABLE IF NOT EXISTS lake.db.bronze USING iceberg AS
SELECT *, '' AS batch, now() AS ingested_at FROM arriving LIMIT 0;

INSERT INTO lake.db.bronze SELECT *, '${file}', now() FROM arriving;

CREATE OR REPLACE TEMP VIEW judged AS
WITH typed AS (
    SELECT order_id, customer_id, category, status, currency,
           TRY_CAST(amount AS DECIMAL(10, 2)) AS amount,
           TRY_CAST(order_date AS DATE) AS order_date,
           TRY_CAST(updated_at AS TIMESTAMP) AS updated_at
    FROM lake.db.bronze
    WHERE batch = '${file}')
SELECT *,
       CASE WHEN (order_id RLIKE '^ORD-[0-9]{10}$') IS NOT TRUE THEN 'order_id'
            WHEN customer_id IS NULL OR category IS NULL THEN 'missing value'
            WHEN (status IN ('created', 'paid', 'cancelled', 'refunded')) IS NOT TRUE THEN 'status'
            WHEN (amount >= 0) IS NOT TRUE THEN 'amount'
            WHEN (currency IN ('EUR', 'USD', 'GBP')) IS NOT TRUE THEN 'currency'
            WHEN order_date IS NULL OR updated_at IS NULL THEN 'time'
       END AS fault
FROM typed;

CREATE TABLE IF NOT EXISTS lake.db.quarantine USING iceberg AS SELECT order_id, fault, '' AS batch FROM judged LIMIT 0;

CREATE TABLE IF NOT EXISTS lake.db.silver USING iceberg TBLPROPERTIES ('write.merge.mode' = 'merge-on-read') AS
SELECT * EXCEPT (fault) FROM judged LIMIT 0;

INSERT INTO lake.db.quarantine SELECT order_id, fault, '${file}' FROM judged WHERE fault IS NOT NULL;

MERGE INTO lake.db.silver AS stored
USING (SELECT * EXCEPT (fault, place)
       FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) AS place FROM judged WHERE fault IS NULL)
       WHERE place = 1) AS newest
ON stored.order_id = newest.order_id
WHEN MATCHED AND newest.updated_at >= stored.updated_at THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

CREATE OR REPLACE TABLE lake.db.gold USING iceberg AS
SELECT order_date, category, currency, sum(amount) AS revenue, count(*) AS orders_count
FROM lake.db.silver
WHERE status = 'paid'
GROUP BY ALL;
