sources:
  - name: fleet
    schema: fleet
    tables:
      - name: rides
        description: One row for each ride that has ended.
        config:
          loaded_at_field: ended_at
          freshness:
            warn_after: {count: 12, period: hour}
            error_after: {count: 2, period: day}
        columns:
          - name: id
            description: The lock's own number for the ride.
            data_tests: [unique, not_null]
          - name: rider_id
            data_tests:
              - relationships: {arguments: {to: "source('fleet', 'riders')", field: id}}
      - name: riders
        identifier: app_users
