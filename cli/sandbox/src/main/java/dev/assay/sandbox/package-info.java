/**
 * Runs bronze's and silver's own rules in a temporary folder, for {@code contract check}, {@code contract infer} and
 * {@code test}. It reaches no stack.
 */
package dev.assay.sandbox;
