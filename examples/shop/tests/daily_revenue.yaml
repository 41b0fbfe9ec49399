cases:
  - name: sums each day and category, oldest first
    given:
      silver.orders:
        - {order_id: ORD-1, category: books, amount: 9.99, order_date: 2026-08-21}
        - {order_id: ORD-2, category: books, amount: 0.10, order_date: 2026-08-20}
        - {order_id: ORD-3, category: books, amount: 0.20, order_date: 2026-08-20}
        - {order_id: ORD-4, category: garden, amount: 42, order_date: 2026-08-20}
    ordered: true
    expect:
      - {order_date: 2026-08-20, category: books, revenue: 0.30, orders: 2}
      - {order_date: 2026-08-20, category: garden, revenue: 42.00, orders: 1}
      - {order_date: 2026-08-21, category: books, revenue: 9.99, orders: 1}

  - name: no orders, no rows
    expect: []
