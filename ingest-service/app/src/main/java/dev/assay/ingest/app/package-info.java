/** The process of ingest-service: uploads, the batch ledger, the keys, routes and activities. Nothing depends on it. */
package dev.assay.ingest.app;
