SELECT sku, title, category
FROM silver.products
