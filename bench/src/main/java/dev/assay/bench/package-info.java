/** The benchmark. It drives Assay as a user would, beside its peers. */
package dev.assay.bench;
