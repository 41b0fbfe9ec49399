/**
 * A SELECT as sealed records. DuckDB is the parser: this package maps the JSON of {@code json_serialize_sql} to the
 * records and back, and resolves the names of CTEs. It alone may touch that JSON, and it depends on no analysis.
 */
package dev.assay.sql.tree;
