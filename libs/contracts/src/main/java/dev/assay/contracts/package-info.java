/**
 * The contract model, the readers of both standards, the diff, the exports and the canonical form. It may use only
 * core.
 */
package dev.assay.contracts;
