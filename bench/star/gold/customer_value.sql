SELECT customer_id,
       region,
       count(*) AS purchases,
       count(DISTINCT category) AS categories,
       sum(amount) AS spent,
       max(order_date) AS last_purchase
FROM gold.fact_sales
WHERE status = 'paid'
GROUP BY ALL
