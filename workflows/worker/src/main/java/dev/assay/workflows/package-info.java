/** The workflows' code and the record of runs. It knows no table and no engine, and nothing depends on it. */
package dev.assay.workflows;
