-- One row for each version of a customer. Only the current one has a tier.
SELECT surrogate_key(h.customer_id, h._valid_from) AS customer_key,
       h.customer_id,
       h.region,
       p.tier,
       h._valid_from AS valid_from,
       h._valid_to AS valid_to
FROM silver.customers_history h
LEFT JOIN silver.customer_profile p ON p.customer_id = h.customer_id AND h._valid_to IS NULL
