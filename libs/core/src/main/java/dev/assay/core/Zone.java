package dev.assay.core;

import java.util.EnumSet;
import java.util.Set;

/** A part of the lake with a folder or a bucket of its own: the original files, and each layer's tables. */
public enum Zone implements Labelled {
    LANDING,
    BRONZE,
    SILVER,
    QUARANTINE,
    GOLD,
    PLATINUM;

    public static Zone of(Layer layer) {
        return valueOf(layer.name());
    }

    public static Set<Zone> writtenBy(Service service) {
        return switch (service) {
            case INGEST -> EnumSet.of(LANDING, BRONZE);
            case SILVER -> EnumSet.of(SILVER, QUARANTINE);
            case GOLD -> EnumSet.of(GOLD, PLATINUM);
            case QUERY, CONTRACT, WORKFLOWS -> EnumSet.noneOf(Zone.class);
        };
    }

    /** With those that it writes. */
    public static Set<Zone> readBy(Service service) {
        return switch (service) {
            case SILVER -> EnumSet.of(BRONZE, SILVER, QUARANTINE);
            case GOLD -> EnumSet.of(SILVER, GOLD, PLATINUM);
            case QUERY -> EnumSet.complementOf(EnumSet.of(LANDING));
            case INGEST, CONTRACT, WORKFLOWS -> writtenBy(service);
        };
    }
}
