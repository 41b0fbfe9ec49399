/**
 * Reads users' files, and the values in their cells, with no guessing. It knows contracts, and neither DuckDB nor
 * Iceberg.
 */
package dev.assay.formats;
