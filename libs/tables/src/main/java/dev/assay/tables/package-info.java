/**
 * Iceberg tables, and the one way to change them: a transaction that is staged, audited and committed. Nothing else
 * commits. It knows no engine and no layer's rules.
 */
package dev.assay.tables;
