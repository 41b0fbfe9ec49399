package dev.assay.engine.duckdb;

import dev.assay.contracts.model.ColumnType;
import java.util.Optional;

/** The type that a draft contract gives to numbers, with room for larger ones. */
public final class NumberTypes {
    private static final int ROOMY_PRECISION = 18;
    private static final int GREATEST_PRECISION = 38;

    private NumberTypes() {}

    /** Empty for whole numbers that are too long to be amounts, and for any that no decimal holds. */
    public static Optional<ColumnType> holding(int wholeDigits, int scale) {
        int digits = wholeDigits + scale;
        if (scale == 0) {
            return digits <= ROOMY_PRECISION ? Optional.of(ColumnType.Scalar.INTEGER) : Optional.empty();
        }
        return digits > GREATEST_PRECISION
                ? Optional.empty()
                : Optional.of(new ColumnType.Decimal(
                        digits <= ROOMY_PRECISION - 2 ? ROOMY_PRECISION : GREATEST_PRECISION, scale));
    }
}
