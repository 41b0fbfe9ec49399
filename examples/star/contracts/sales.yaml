apiVersion: v3.1.0
kind: DataContract
id: star.sales
name: Sales
version: 1.0.0
status: active
domain: checkout
team:
  name: team-checkout

schema:
  - name: sales
    properties:
      - {name: sale_id, logicalType: integer, primaryKey: true}
      - name: customer_id
        logicalType: string
        required: true
        relationships: [{to: customers.customer_id}]
      - name: sku
        logicalType: string
        required: true
        relationships: [{to: products.sku}]
      - {name: sold_on, logicalType: date, required: true}
      - name: quantity
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: 1}
      - {name: unit_price, logicalType: number, physicalType: "DECIMAL(10,2)", required: true}
