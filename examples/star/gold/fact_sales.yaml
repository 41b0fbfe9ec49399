apiVersion: v3.1.0
kind: DataContract
id: star.fact_sales
version: 1.0.0
status: active
team:
  name: team-analytics

schema:
  - name: fact_sales
    quality:
      - name: reconciles
        description: The join neither drops a sale nor repeats one.
        type: sql
        query: >
          SELECT (SELECT coalesce(sum(amount), 0) FROM {object})
               - (SELECT coalesce(sum(quantity * unit_price), 0) FROM silver.sales)
        mustBe: 0
    properties:
      - {name: sale_id, logicalType: integer, primaryKey: true}
      - {name: sold_on, logicalType: date, required: true}
      - {name: customer_key, logicalType: string, required: true}
      - {name: sku, logicalType: string, required: true}
      - {name: quantity, logicalType: integer, required: true}
      - {name: amount, logicalType: number, physicalType: "DECIMAL(18,2)", required: true}
