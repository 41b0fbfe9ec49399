package dev.assay.sql.tree;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Optional;

/** A value that is written out. */
public record Literal(DataType type, boolean isNull, Verbatim value) {
    public static Literal of(String text) {
        return new Literal(
                new DataType("VARCHAR", new Verbatim(NullNode.instance)), false, new Verbatim(new TextNode(text)));
    }

    /** As DuckDB stores it, so a decimal has no point. Empty for NULL, a list and a number of over 64 bits. */
    public Optional<String> text() {
        return value.json().isValueNode() ? Optional.of(value.json().asText()) : Optional.empty();
    }

    public Optional<String> string() {
        return Optional.ofNullable(value.json().textValue());
    }

    /** Of an integer, or a decimal without its point, that fits 64 bits. */
    public Optional<Long> unscaled() {
        return value.json().isIntegralNumber() ? Optional.of(value.json().asLong()) : Optional.empty();
    }

    public double asDouble() {
        return value.json().asDouble();
    }
}
