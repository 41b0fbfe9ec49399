apiVersion: v3.1.0
kind: DataContract
id: port.calls
version: 1.2.0
status: active
team: {name: harbour}
customProperties: [{property: noticePeriod, value: P2M}]
slaProperties:
  - {property: latency, value: 90, unit: m, element: calls.seen}
  - {property: retention, value: 2, unit: y}
schema:
  - name: calls
    customProperties:
      - {property: sequenceBy, value: seen}
      - {property: partitionBy, value: [day(seen), 'bucket(8, id)']}
      - {property: expectedBy, value: 0 6 * * 1-5 Europe/Oslo}
      - {property: nullValues, value: [NA, '-']}
      - {property: maxRejectedPercent, value: 2.5}
      - {property: delimiter, value: ;}
      - {property: encoding, value: latin1}
      - {property: headerRow, value: 2}
    quality: [{metric: rowCount, mustBeBetween: [1, 9e3]}]
    properties:
      - {name: id, logicalType: integer, primaryKey: true, logicalTypeOptions: {minimum: 1, multipleOf: 2}}
      - {name: seen, logicalType: timestamp, required: true, logicalTypeOptions: {format: 'dd.MM.yyyy HH:mm', defaultTimezone: UTC}}
      - {name: fee, logicalType: number, physicalType: 'DECIMAL(9,2)', customProperties: [{property: default, value: 0.5}]}
      - {name: flag, logicalType: string, logicalTypeOptions: {pattern: '^[A-Z]{2}$', maxLength: 2, enum: [NO, SE]}}
      - {name: tugs, logicalType: array, logicalTypeOptions: {maxItems: 3}, items: {logicalType: date}}
