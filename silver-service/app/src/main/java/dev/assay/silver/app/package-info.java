/** The process of silver-service: the ledger of verdicts, routes and activities. Nothing depends on it. */
package dev.assay.silver.app;
