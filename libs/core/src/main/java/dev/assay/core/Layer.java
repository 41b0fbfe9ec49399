package dev.assay.core;

/** A namespace of tables, with its own storage root and its own writer. */
public enum Layer implements Labelled {
    BRONZE,
    SILVER,
    QUARANTINE,
    GOLD,
    PLATINUM;

    /** Whether a model in this layer may select from the other. */
    public boolean mayRead(Layer other) {
        return switch (this) {
            case BRONZE, QUARANTINE -> false;
            case SILVER -> other == BRONZE || other == SILVER;
            case GOLD -> other == SILVER || other == GOLD;
            case PLATINUM -> other == GOLD || other == PLATINUM;
        };
    }

    /** Whether its tables are made by SQL models rather than by loading a dataset. */
    public boolean holdsModels() {
        return this == GOLD || this == PLATINUM;
    }
}
