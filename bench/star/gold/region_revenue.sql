SELECT region, segment, order_date, sum(amount) AS revenue, count(*) AS purchases
FROM gold.fact_sales
WHERE status = 'paid'
GROUP BY ALL
