apiVersion: v3.1.0
kind: DataContract
id: star.memberships
name: The loyalty scheme
version: 1.0.0
status: active
domain: crm
team:
  name: team-loyalty

schema:
  - name: memberships
    properties:
      - {name: card, logicalType: string, primaryKey: true}
      - {name: customer_id, logicalType: string, required: true, unique: true}
      - {name: tier, logicalType: string, required: true}
