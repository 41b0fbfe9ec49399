cases:
  - name: a sale counts where its customer lived on that day
    given:
      silver.customers_history:
        - {customer_id: C1, region: north, _valid_from: 2026-01-01, _valid_to: 2026-05-10}
        - {customer_id: C1, region: south, _valid_from: 2026-05-10}
      silver.sales:
        - {sale_id: 1, customer_id: C1, sold_on: 2026-05-09, quantity: 2, unit_price: 5.00}
        - {sale_id: 2, customer_id: C1, sold_on: 2026-05-10, quantity: 1, unit_price: 7.50}
    expect:
      - {month: 2026-05-01, region: north, revenue: 10.00}
      - {month: 2026-05-01, region: south, revenue: 7.50}
