/** Encrypts personal cells and files under keys that an erasure can destroy. The keys are ingest-service's. */
package dev.assay.sealing;
