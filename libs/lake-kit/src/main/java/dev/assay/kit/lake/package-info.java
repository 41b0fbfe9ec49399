/** Wires storage, tables, engines and models into the Quarkus services that touch the lake. It has no layer's rules. */
package dev.assay.kit.lake;
