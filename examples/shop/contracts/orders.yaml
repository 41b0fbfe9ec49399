apiVersion: v3.1.0
kind: DataContract
id: shop.orders
name: Orders of the shop
version: 1.0.0
status: active
domain: shop
team:
  name: team-checkout

schema:
  - name: orders
    description: One row for each order, as it stands now.
    customProperties:
      # The first batch is bad on purpose. The default is 5.
      - {property: maxRejectedPercent, value: 50}
    properties:
      - name: order_id
        logicalType: string
        primaryKey: true
        logicalTypeOptions: {pattern: "^ORD-[0-9]+$"}
      - name: customer_id
        logicalType: string
        required: true
      - name: category
        logicalType: string
        required: true
        quality:
          - {metric: invalidValues, arguments: {validValues: [books, electronics, garden]}, mustBe: 0}
      - name: amount
        logicalType: number
        physicalType: DECIMAL(10,2)
        required: true
        logicalTypeOptions: {minimum: 0}
      - name: order_date
        logicalType: date
        required: true
