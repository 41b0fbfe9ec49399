/**
 * Decides whether a user's SQL may run: one SELECT, over named tables, with no way to the engine or its files. It
 * depends on the tree alone, and refuses any node that the tree does not know.
 */
package dev.assay.sql.guard;
