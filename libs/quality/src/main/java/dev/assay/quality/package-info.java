/**
 * Runs a contract's rules about a whole table, for datasets and models alike. It sees an engine only through its
 * interface.
 */
package dev.assay.quality;
