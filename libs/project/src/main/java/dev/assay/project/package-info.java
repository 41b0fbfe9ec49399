/** Turns a project as it is written into the one that is planned or tested. */
package dev.assay.project;
