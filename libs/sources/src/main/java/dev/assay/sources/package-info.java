/**
 * The settings of sources and what they may reach, which the registry checks and ingest-service obeys. The readers are
 * ingest-service's.
 */
package dev.assay.sources;
