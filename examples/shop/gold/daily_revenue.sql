SELECT order_date, category, sum(amount) AS revenue, count(*) AS orders
FROM silver.orders
GROUP BY order_date, category
ORDER BY order_date, category
