apiVersion: v3.1.0
kind: DataContract
id: star.products
name: The catalogue, sent whole
version: 1.0.0
status: active
domain: catalogue
team:
  name: team-catalogue

schema:
  - name: products
    customProperties:
      - {property: loadMode, value: snapshot}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 0}
    properties:
      - {name: sku, logicalType: string, primaryKey: true}
      - {name: title, logicalType: string, required: true}
      - {name: category, logicalType: string, required: true}
