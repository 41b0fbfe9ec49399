apiVersion: v3.1.0
kind: DataContract
id: star.customers
name: Changes to customers
version: 1.0.0
status: active
domain: crm
team:
  name: team-crm

schema:
  - name: customers
    customProperties:
      - {property: sequenceBy, value: changed_on}
      - {property: deleteWhen, value: "op = 'delete'"}
      - {property: history, value: true}
    properties:
      - {name: customer_id, logicalType: string, primaryKey: true}
      - name: region
        logicalType: string
        required: true
        logicalTypeOptions: {enum: [north, south, west]}
      - {name: changed_on, logicalType: date, required: true}
      - name: op
        logicalType: string
        required: true
        logicalTypeOptions: {enum: [upsert, delete]}
