apiVersion: v3.1.0
kind: DataContract
id: star.revenue_by_region
version: 1.0.0
status: active
team:
  name: team-analytics

schema:
  - name: revenue_by_region
    quality:
      - name: no_sudden_drop
        description: The total, as a share of the last published one.
        type: sql
        query: SELECT (SELECT sum(revenue) FROM {object}) / (SELECT sum(revenue) FROM {previous})
        mustBeGreaterOrEqualTo: 0.8
    properties:
      - {name: month, logicalType: date, primaryKey: true}
      - {name: region, logicalType: string, primaryKey: true}
      - name: revenue
        logicalType: number
        physicalType: DECIMAL(18,2)
        logicalTypeOptions: {minimum: 0}
