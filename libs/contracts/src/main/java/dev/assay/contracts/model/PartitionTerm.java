package dev.assay.contracts.model;

import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.core.Labelled;
import java.util.Set;

/**
 * One entry of {@code partitionBy}: a column, or one of Iceberg's transforms of it.
 *
 * @param width the number of buckets, or what to truncate to; 0 for the other transforms
 */
public record PartitionTerm(Transform transform, int width, String column) {
    private static final Set<ColumnType> TIMESTAMPS = Set.of(Scalar.TIMESTAMP, Scalar.LOCAL_TIMESTAMP);

    public enum Transform implements Labelled {
        IDENTITY("text, an integer, a decimal, a boolean, a date or a timestamp"),
        YEAR("a date or a timestamp"),
        MONTH("a date or a timestamp"),
        DAY("a date or a timestamp"),
        HOUR("a timestamp"),
        BUCKET("text, an integer, a decimal, a date or a timestamp"),
        TRUNCATE("text or an integer");

        private final String takes;

        Transform(String takes) {
            this.takes = takes;
        }

        public boolean hasWidth() {
            return this == BUCKET || this == TRUNCATE;
        }

        public boolean isOfTime() {
            return this != IDENTITY && !hasWidth();
        }
    }

    public boolean fits(ColumnType type) {
        boolean dated = type == Scalar.DATE || TIMESTAMPS.contains(type);
        boolean plain = type == Scalar.TEXT || type == Scalar.INTEGER;
        return switch (transform) {
            case IDENTITY -> plain || dated || type instanceof ColumnType.Decimal || type == Scalar.BOOLEAN;
            case YEAR, MONTH, DAY -> dated;
            case HOUR -> TIMESTAMPS.contains(type);
            case BUCKET -> plain || dated || type instanceof ColumnType.Decimal;
            case TRUNCATE -> plain;
        };
    }

    /** The message for a column of a type that it does not fit. */
    public String misfit(String type) {
        return "partitionBy " + this + " needs " + transform.takes + ", and " + column + " is of type " + type + ".";
    }

    public PartitionTerm on(String otherColumn) {
        return new PartitionTerm(transform, width, otherColumn);
    }

    /** As a contract writes it. */
    @Override
    public String toString() {
        return transform == Transform.IDENTITY
                ? column
                : transform.label() + "(" + (transform.hasWidth() ? width + ", " : "") + column + ")";
    }
}
