models:
  - name: hire_fees
    description: |
      What each ride costs.
      Free minutes come first, and ${NOTHING} is added.
    config: {tags: [money]}
    columns:
      - name: fare
        description: In euros, with tax.
        data_tests:
          - checks.at_most: {arguments: {most: 3}, config: {warn_if: ">0", error_if: ">2"}}
      - name: rider_id
        data_tests:
          - relationships: {arguments: {to: "ref('riders')", field: rider_id}}
  - name: hopes
    columns:
      - name: hoped
        data_tests: [not_null]

unit_tests:
  - name: free_minutes_cost_nothing
    model: hire_fees
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_minutes')
        format: sql
        rows: select 1 as ride_id, 1 as rider_id, timestamp '2026-03-01 10:00:00' as started_at, 20 as minutes
      - input: ref('stg_riders')
        rows: [{id: 1, plan: year}]
      - input: ref('plans')
        format: csv
        rows: |
          plan,cents_per_minute,free_minutes
          year,5,15
    expect:
      rows: [{ride_id: 1, day: 2026-03-01, fare: 0.25}]
  - name: takes_a_later_first_day
    model: stg_rides
    overrides: {vars: {first_day: "2027-01-01"}}
    given:
      - input: source('fleet', 'rides')
        rows: [{id: 1, started_at: "2026-03-01"}]
    expect: {rows: []}

exposures:
  - name: board_report
    type: dashboard
    depends_on: ["ref('sums_by_day')", "ref('riders')"]
    owner: {email: board@example.com}
