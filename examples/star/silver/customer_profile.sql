SELECT c.customer_id, c.region, coalesce(m.tier, 'none') AS tier
FROM silver.customers c
LEFT JOIN silver.memberships m USING (customer_id)
