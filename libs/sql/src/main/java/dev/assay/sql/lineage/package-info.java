/**
 * Follows the columns of a SELECT back to those of its inputs. It depends on the tree and the guard, and asks the
 * engine only through {@link dev.assay.sql.lineage.Binder}.
 */
package dev.assay.sql.lineage;
