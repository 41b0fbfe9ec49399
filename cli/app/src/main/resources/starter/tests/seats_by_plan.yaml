# `assay test` runs gold/seats_by_plan.sql on these rows. A column that a row leaves out is NULL.
cases:
  - name: adds up the seats of each plan
    given:
      silver.signups:
        - {account_id: 1, plan: free, seats: 1}
        - {account_id: 2, plan: team, seats: 8}
        - {account_id: 3, plan: team, seats: 5}
    expect:
      - {plan: free, accounts: 1, seats: 1}
      - {plan: team, accounts: 2, seats: 13}
