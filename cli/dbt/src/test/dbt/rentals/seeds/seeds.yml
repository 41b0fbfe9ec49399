seeds:
  - name: plans
    description: What a minute costs.
    config:
      column_types: {zip: varchar, starts_at: timestamp}
    columns:
      - name: plan
        data_tests: [unique, not_null]
