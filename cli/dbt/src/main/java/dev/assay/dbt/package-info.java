/** Turns a compiled dbt project into one of Assay's, and compares the tables of the two. */
package dev.assay.dbt;
