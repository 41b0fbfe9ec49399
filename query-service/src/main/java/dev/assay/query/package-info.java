/**
 * Queries, the Iceberg catalog, freshness, provenance, the console and the front door. It changes no table, and
 * nothing depends on it.
 */
package dev.assay.query;
