SELECT order_date, category, currency, sum(amount) AS revenue, count(*) AS orders_count
FROM silver.orders
WHERE status = 'paid'
GROUP BY ALL
