/** The engine that every service has. Only this module knows DuckDB's driver. */
package dev.assay.engine.duckdb;
