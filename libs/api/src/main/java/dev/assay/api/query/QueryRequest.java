package dev.assay.api.query;

/** @param sql one SELECT, in DuckDB's dialect */
public record QueryRequest(String sql) {}
