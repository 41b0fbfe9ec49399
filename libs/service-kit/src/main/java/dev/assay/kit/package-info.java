/** What every Quarkus service has: settings, tokens and roles, errors, Temporal and tracing. It knows no table. */
package dev.assay.kit;
