models:
  - name: stg_rides
    columns:
      - name: ride_id
        data_tests: [unique, not_null]
      - name: status
        data_tests:
          - accepted_values: {arguments: {values: [done, lost]}}
      - name: km
        data_tests:
          - not_null: {config: {where: "status = 'done'"}}
          - checks.at_most: {arguments: {most: 20}, config: {severity: warn}}
      - name: rider_id
        data_tests:
          - relationships: {arguments: {to: "ref('riders')", field: rider_id}}
