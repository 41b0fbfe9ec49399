SELECT s.sale_id, s.sold_on, c.customer_key, s.sku, s.quantity, s.quantity * s.unit_price AS amount
FROM silver.sales s
JOIN gold.dim_customer c
  ON c.customer_id = s.customer_id AND s.sold_on >= c.valid_from AND (c.valid_to IS NULL OR s.sold_on < c.valid_to)
