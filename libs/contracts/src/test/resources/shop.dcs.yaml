dataContractSpecification: 1.2.1
id: shop
domain: sales
info:
  title: Shop
  version: 1.10.0
  description: |
    Orders of the café.
    One row for each.
  owner: team-checkout
  contact:
    email: checkout@example.com
terms:
  noticePeriod: P6M
models:
  orders:
    primaryKey: [order_id]
    fields:
      order_id:
        $ref: '#/definitions/order_id'
      country:
        type: text
        required: true
        enum: [SE, NO]
        config:
          default: SE
      amount:
        type: decimal
        precision: 10
        scale: 2
        exclusiveMinimum: 0
        maximum: 5000.50
      ordered_on:
        type: date
        format: dd.MM.yyyy
        minimum: 2020-01-01
      customer_id:
        type: long
        references: customers.id
      lines:
        type: array
        minItems: 1
        items:
          type: object
          fields:
            contact:
              type: text
              format: email
      labels:
        type: map
        keys:
          type: text
        values:
          type: boolean
    quality:
      - type: sql
        query: SELECT count(*) FROM ${model}
        mustBeBetween: [1, 100000]
        severity: warning
    config:
      sequenceBy: ordered_on
      maxRejectedPercent: 2.5
definitions:
  order_id:
    type: text
    pattern: ^ORD-[0-9]+$
servicelevels:
  freshness:
    threshold: 25h
    timestampField: orders.ordered_on
