apiVersion: v3.1.0
kind: DataContract
id: bench.customers
name: The benchmark's customers
version: 1.0.0
status: active
domain: bench

schema:
  - name: customers
    properties:
      - name: customer_id
        logicalType: string
        primaryKey: true
      - name: region
        logicalType: string
        required: true
      - name: segment
        logicalType: string
        required: true
