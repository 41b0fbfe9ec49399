apiVersion: v3.2.0
kind: DataContract
id: shop
name: Shop
version: 1.10.0
status: active
domain: sales
description:
  purpose: |
    Orders of the café.
    One row for each.
team:
  name: team-checkout
support:
  - channel: mail
    url: mailto:checkout@example.com
schema:
  - name: orders
    properties:
      - name: order_id
        logicalType: string
        primaryKey: true
        logicalTypeOptions:
          pattern: ^ORD-[0-9]+$
      - name: country
        logicalType: string
        required: true
        enum:
          - value: SE
          - value: NO
        customProperties:
          - property: default
            value: SE
      - name: amount
        logicalType: number
        physicalType: decimal(10,2)
        logicalTypeOptions:
          exclusiveMinimum: 0
          maximum: 5000.50
      - name: ordered_on
        logicalType: date
        logicalTypeOptions:
          format: dd.MM.yyyy
          minimum: 2020-01-01
      - name: customer_id
        logicalType: integer
        relationships:
          - to: customers.id
      - name: lines
        logicalType: array
        logicalTypeOptions:
          minItems: 1
        items:
          logicalType: object
          properties:
            - name: contact
              logicalType: string
              logicalTypeOptions:
                format: email
      - name: labels
        logicalType: map
        map:
          key:
            logicalType: string
          value:
            logicalType: boolean
    quality:
      - type: sql
        query: SELECT count(*) FROM {object}
        mustBeBetween: [1, 100000]
        severity: warning
    customProperties:
      - property: sequenceBy
        value: ordered_on
      - property: maxRejectedPercent
        value: 2.5
slaProperties:
  - property: latency
    value: 25
    unit: h
    element: orders.ordered_on
customProperties:
  - property: noticePeriod
    value: P6M
