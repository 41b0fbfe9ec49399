apiVersion: v3.1.0
kind: DataContract
id: star.customer_profile
version: 1.0.0
status: active

schema:
  - name: customer_profile
    customProperties:
      - {property: materialized, value: view}
