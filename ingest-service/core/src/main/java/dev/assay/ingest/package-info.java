/**
 * Bronze's rules: appending each batch once, sealing, corrections, erasure, and the readers of sources. Plain Java,
 * used by ingest-service and the command line.
 */
package dev.assay.ingest;
