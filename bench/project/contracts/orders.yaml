apiVersion: v3.1.0
kind: DataContract
id: bench.orders
name: The benchmark's orders
version: 1.0.0
status: active
domain: bench

schema:
  - name: orders
    customProperties:
      - property: sequenceBy
        value: updated_at
    properties:
      - name: order_id
        logicalType: string
        primaryKey: true
        logicalTypeOptions:
          pattern: "^ORD-[0-9]{10}$"
      - name: customer_id
        logicalType: string
        required: true
      - name: category
        logicalType: string
        required: true
      - name: status
        logicalType: string
        required: true
        logicalTypeOptions:
          enum: [created, paid, cancelled, refunded]
      - name: amount
        logicalType: number
        physicalType: DECIMAL(10,2)
        required: true
        logicalTypeOptions:
          minimum: 0
      - name: currency
        logicalType: string
        required: true
        logicalTypeOptions:
          enum: [EUR, USD, GBP]
      - name: order_date
        logicalType: date
        required: true
      - name: updated_at
        logicalType: timestamp
        required: true
