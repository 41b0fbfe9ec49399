package dev.assay.contracts.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One promise about the service.
 *
 * @param property one of the constants here, or the contract's own word
 * @param element the column that it is measured on, as {@code dataset.column}; null for the batches of every dataset
 * @param value a length of time in ISO 8601, a percentage without its sign, or else as written
 */
public record ServiceLevel(String property, @Nullable String element, String value) {
    public static final String FRESHNESS = "freshness";
    /** From an event to its row being available. */
    public static final String PROCESSING_TIME = "processingTime";

    public static final String FREQUENCY = "frequency";
    public static final String RETENTION = "retention";
    public static final String AVAILABILITY = "availability";
    /** The value of a retention that never ends. */
    public static final String UNLIMITED = "unlimited";

    public Optional<Span> span() {
        return Span.tryParse(value);
    }
}
