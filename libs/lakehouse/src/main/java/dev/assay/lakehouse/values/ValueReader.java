package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.Locale;
import java.util.Optional;

/**
 * Says what a text means in a column's type, as canonical text that any engine casts alike. This is the rule; an
 * engine may skip it only for forms on which it provably agrees.
 */
@FunctionalInterface
public interface ValueReader {
    /** The characters that may surround anything but text, and that alone mean NULL there. */
    String PADDING = " \t\u00a0";

    /** Empty if the type cannot hold the text exactly. */
    Optional<String> read(String text);

    /** For a value with no column around it to settle a {@link Convention}. */
    static ValueReader of(Column column) {
        if (column.type() == Scalar.TEXT) {
            return Optional::of;
        }
        ValueReader exact = exact(column);
        return text -> exact.read(unpadded(text));
    }

    /** For a value written in the contract, which may be ISO 8601 whatever the input's format. */
    static String literal(Column column, String text) {
        return Literals.canonical(column.type(), text, column.input().defaultZone())
                .or(() -> of(column).read(text))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.CONTRACT_INVALID,
                        "The contract gives %s the value \"%s\", which is no %s. Correct it in a new version."
                                .formatted(column.name(), text, column.type().label())));
    }

    static String unpadded(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && PADDING.indexOf(text.charAt(from)) >= 0) {
            from++;
        }
        while (to > from && PADDING.indexOf(text.charAt(to - 1)) >= 0) {
            to--;
        }
        return text.substring(from, to);
    }

    private static ValueReader exact(Column column) {
        Optional<Notation> notation = Notation.of(column);
        if (notation.isPresent()) {
            Convention standard = Literals.isNumeric(column.type()) ? Convention.TYPED : Convention.OPEN;
            return text -> notation.get().read(text, standard);
        }
        if (column.type() == Scalar.JSON) {
            return text -> JsonValue.parse(text).map(parsed -> text);
        }
        return column.type() == Scalar.BOOLEAN ? ValueReader::truth : new NestedReader(column);
    }

    /** With the words that Excel saves in German, French, Spanish, Italian and Dutch. No word is on both sides. */
    private static Optional<String> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar" ->
                Optional.of("true");
            case "false", "f", "no", "n", "off", "0", "0.0", "falsch", "faux", "falso", "onwaar" ->
                Optional.of("false");
            default -> Optional.empty();
        };
    }
}
