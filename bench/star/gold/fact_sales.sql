SELECT sale.order_id, sale.order_date, sale.customer_id, buyer.region, buyer.segment,
       sale.category, sale.status, sale.amount
FROM silver.orders AS sale
LEFT JOIN silver.customers AS buyer ON buyer.customer_id = sale.customer_id
