package dev.assay.contracts.export;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import java.util.Collection;
import java.util.stream.Collectors;

/** Python's literals. A user's text reaches generated code only through {@link #text}. */
final class Python {
    private Python() {}

    static String text(String text) {
        return text.codePoints().mapToObj(Python::character).collect(Collectors.joining("", "\"", "\""));
    }

    private static String character(int c) {
        if (c == '"' || c == '\\') {
            return "\\" + (char) c;
        }
        if (c >= ' ' && c <= '~') {
            return Character.toString(c);
        }
        return c == '\n' ? "\\n" : (Character.isBmpCodePoint(c) ? "\\u%04x" : "\\U%08x").formatted(c);
    }

    static String texts(Collection<String> texts) {
        return texts.stream().map(Python::text).collect(Collectors.joining(", ", "[", "]"));
    }

    static String truth(boolean value) {
        return value ? "True" : "False";
    }

    /** A bound or an enum value of the column. */
    static String value(Column column, String written) {
        ColumnType type = column.type();
        String canonical = Literals.canonical(column, written);
        if (type == Scalar.BOOLEAN) {
            return truth(Boolean.parseBoolean(canonical));
        }
        if (Literals.isNumeric(type)) {
            return (type == Scalar.DOUBLE ? "float(" : "Decimal(") + text(canonical) + ")";
        }
        return Literals.isTemporal(type)
                ? "_temporal(" + text(type.label()) + ")(" + text(canonical) + ")"
                : text(canonical);
    }
}
