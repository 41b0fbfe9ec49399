package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.util.List;

/** What a column holds. Each of these has an exact twin in Iceberg. */
public sealed interface ColumnType {
    /** The type as messages name it. */
    String label();

    /** What follows min and max in the name of a limit on its length. */
    default String lengthKeyword() {
        if (this instanceof ListOf) {
            return "Items";
        }
        return this instanceof MapOf ? "Properties" : "Length";
    }

    enum Scalar implements ColumnType, Labelled {
        TEXT,
        /** 64 bits; a narrower physical type becomes bounds. */
        INTEGER,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIME,
        /** An instant. */
        TIMESTAMP,
        /** A date and a time of day, in no zone. */
        LOCAL_TIMESTAMP,
        /** Any JSON value, kept as its text: a variant, or an object or array whose parts are not declared. */
        JSON;

        @Override
        public String label() {
            return Labelled.super.label().replace('_', ' ');
        }
    }

    record Decimal(int precision, int scale) implements ColumnType {
        @Override
        public String label() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    /** @param fields at least one */
    record Struct(List<Column> fields) implements ColumnType {
        @Override
        public String label() {
            return "object";
        }
    }

    record ListOf(Column item) implements ColumnType {
        @Override
        public String label() {
            return "array";
        }
    }

    record MapOf(Column key, Column value) implements ColumnType {
        @Override
        public String label() {
            return "map";
        }
    }
}
