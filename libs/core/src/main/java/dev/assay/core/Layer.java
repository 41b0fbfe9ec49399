package dev.assay.core;

/** A namespace of tables, with its own storage root and its own writer. */
public enum Layer implements Labelled {
    BRONZE,
    SILVER,
    QUARANTINE,
    GOLD,
    PLATINUM;

    /** Whether this layer's service and rules may select from the other. */
    public boolean mayRead(Layer other) {
        return switch (this) {
            case BRONZE, QUARANTINE -> false;
            case SILVER -> other == BRONZE || other == SILVER;
            case GOLD -> other == SILVER || other == GOLD;
            case PLATINUM -> other == GOLD || other == PLATINUM;
        };
    }

    /** Bronze holds blocked batches and rejected rows, which a model would publish unchecked. */
    public boolean modelsMayRead(Layer other) {
        return mayRead(other) && other != BRONZE;
    }

    /** Whether all its tables are made by SQL models. Silver has datasets beside its models. */
    public boolean holdsModels() {
        return this == GOLD || this == PLATINUM;
    }
}
