SELECT c.customer_id,
       max(c.tier) AS tier,
       count(*) AS purchases,
       sum(f.amount) AS spent,
       max(f.sold_on) AS last_purchase,
       count(DISTINCT p.category) AS categories
FROM gold.fact_sales f
JOIN gold.dim_customer c USING (customer_key)
LEFT JOIN gold.dim_product p USING (sku)
GROUP BY c.customer_id
