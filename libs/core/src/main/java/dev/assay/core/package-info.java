/** Errors, names, the one JSON dialect and the names of settings. It may use Jackson, and nothing of Assay's. */
package dev.assay.core;
