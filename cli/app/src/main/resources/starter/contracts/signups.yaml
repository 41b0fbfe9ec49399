# A data contract in the Open Data Contract Standard. `assay contract lint` checks it.
apiVersion: v3.1.0
kind: DataContract
id: starter.signups
version: 1.0.0
# A draft can be changed and applied again. Once it is active, a change needs a new version.
status: draft

schema:
  - name: signups
    customProperties:
      # With more bad rows than this, the whole batch is blocked.
      - {property: maxRejectedPercent, value: 25}
    properties:
      - name: account_id
        logicalType: integer
        primaryKey: true
      - name: plan
        logicalType: string
        required: true
        quality:
          - {metric: invalidValues, arguments: {validValues: [free, team, business]}, mustBe: 0}
      - name: seats
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: 1}
      - name: signed_up_on
        logicalType: date
        required: true
