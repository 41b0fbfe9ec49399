/**
 * Silver's rules: verdicts, merges, history, quarantine and repairs. Plain Java, used by silver-service and the
 * command line. It reads bronze's tables, and none of bronze's code.
 */
package dev.assay.silver;
