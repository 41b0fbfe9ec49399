/** Builds SQL models, judges them and publishes them, for silver-service and gold-service. It knows no service. */
package dev.assay.models;
