dataContractSpecification: 1.1.0
id: port.ships
info: {title: Ships, version: 2.0.0, owner: harbour, contact: {email: a@example.com}}
terms: {noticePeriod: P3M}
servicelevels: {freshness: {threshold: 25h, timestampField: ships.seen}}
definitions:
  code: &code {type: text, minLength: 2, format: uuid}
models:
  ships:
    config: {loadMode: snapshot, history: true}
    fields:
      id: {$ref: '#/definitions/code', primaryKey: true, config: {subject: ship}}
      twin: {<<: *code, references: ships.id}
      seen: {type: timestamp, minimum: '2020-01-01T00:00:00Z'}
      tons: {type: decimal, precision: 9, scale: 1, exclusiveMaximum: 5e5}
      master: {type: text, pii: true, config: {mask: hash, sourceName: [captain]}}
      crew: {type: map, keys: {type: text}, values: {type: long}}
      berth: {type: object, fields: {kind: {type: text, enum: [quay, buoy], config: {sourceValues: {q: quay}}}}}
    quality: [{type: sql, query: 'SELECT count(*) FROM {model}', mustBeGreaterThan: 0}]
