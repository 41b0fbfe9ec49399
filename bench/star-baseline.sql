-- The star by hand, in the DuckDB file of baseline.sql, which runs first if the batch is of orders.
-- The variable `customers` names a file of customers, or is empty. Either way all three models are built whole.

CREATE TABLE IF NOT EXISTS customers (customer_id VARCHAR, region VARCHAR, segment VARCHAR);

MERGE INTO customers
USING (FROM query(if(getvariable('customers') = '', 'FROM customers LIMIT 0',
                     'FROM read_csv(getvariable(''customers''), header = true, all_varchar = true)'))) AS arrived
USING (customer_id)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT;

CREATE OR REPLACE TABLE fact_sales AS
SELECT sale.order_id, sale.order_date, sale.customer_id, buyer.region, buyer.segment,
       sale.category, sale.status, sale.amount
FROM silver AS sale
LEFT JOIN customers AS buyer ON buyer.customer_id = sale.customer_id;

CREATE OR REPLACE TABLE customer_value AS
SELECT customer_id,
       region,
       count(*) AS purchases,
       count(DISTINCT category) AS categories,
       sum(amount) AS spent,
       max(order_date) AS last_purchase
FROM fact_sales
WHERE status = 'paid'
GROUP BY ALL;

CREATE OR REPLACE TABLE region_revenue AS
SELECT region, segment, order_date, sum(amount) AS revenue, count(*) AS purchases
FROM fact_sales
WHERE status = 'paid'
GROUP BY ALL;
