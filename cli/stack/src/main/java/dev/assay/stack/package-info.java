/** Installs, starts, watches and stops the local stack's processes. It knows none of their code. */
package dev.assay.stack;
