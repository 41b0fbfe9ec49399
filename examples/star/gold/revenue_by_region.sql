SELECT date_trunc('month', f.sold_on)::DATE AS month, c.region, sum(f.amount) AS revenue
FROM gold.fact_sales f
JOIN gold.dim_customer c USING (customer_key)
GROUP BY ALL
ORDER BY ALL
