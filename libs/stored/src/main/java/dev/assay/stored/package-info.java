/**
 * The formats of stored values: the means to declare one, and those that several modules share. It may use only core
 * and the API's records.
 */
package dev.assay.stored;
