/** The records that cross a process boundary, in REST and in Temporal. It may use only core. */
package dev.assay.api;
