snapshots:
  - name: rider_ratings
    relation: ref('stg_riders')
    config:
      unique_key: id
      strategy: check
      check_cols: [rating]
      hard_deletes: invalidate
