/** The optional Spark engine. Nothing depends on it: a service loads it in a class loader of its own. */
package dev.assay.engine.spark;
