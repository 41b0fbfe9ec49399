/** The commands. They reach a stack only through REST. */
package dev.assay.cli;
