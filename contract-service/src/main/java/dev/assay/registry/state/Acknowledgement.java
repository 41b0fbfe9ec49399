package dev.assay.registry.state;

import dev.assay.api.registry.DatasetMajor;

/** @param topic {@link #DEPRECATION}, or the version in review */
public record Acknowledgement(DatasetMajor major, String consumer, String topic) {
    public static final String DEPRECATION = "deprecation";
}
