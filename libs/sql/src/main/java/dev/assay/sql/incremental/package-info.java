/**
 * Proves that a model can be built one partition at a time. It depends on the tree and the guard, and asks the engine
 * only through {@link dev.assay.sql.incremental.Dialect}.
 */
package dev.assay.sql.incremental;
