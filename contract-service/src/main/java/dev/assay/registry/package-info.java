/**
 * The registry of contracts, models, consumers and sources, with plans, lineage across tables, schedules and notices.
 * It changes no table, and nothing depends on it.
 */
package dev.assay.registry;
