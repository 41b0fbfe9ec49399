package dev.assay.formats.values;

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

    /** For a value of no batch, whose year of two digits may be any. */
    int ANY_YEAR = 9999;

    Outcome judge(String text);

    /** Empty if the type cannot hold the text exactly. */
    default Optional<String> read(String text) {
        return judge(text).value();
    }

    static ValueReader of(Column column) {
        return of(column, ANY_YEAR);
    }

    /** For a value with no column around it to settle a {@link Convention}. */
    static ValueReader of(Column column, int arrivalYear) {
        if (column.type() == Scalar.TEXT) {
            return Outcome.Value::new;
        }
        ValueReader exact = exact(column, arrivalYear);
        return text -> exact.judge(unpadded(text));
    }

    /** Whether the year in which a batch arrived can matter to the column's cells. */
    static boolean needsArrival(Column column) {
        return column.withParts().anyMatch(Times::guessesCentury);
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

    public static String unpadded(String text) {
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

    private static ValueReader exact(Column column, int arrivalYear) {
        Optional<Notation> notation = Notation.of(column, arrivalYear);
        if (notation.isPresent()) {
            Convention standard = Literals.isNumeric(column.type()) ? Convention.TYPED : Convention.OPEN;
            return text -> notation.get().judge(text, standard);
        }
        if (column.type() == Scalar.JSON) {
            return text -> Outcome.of(JsonValue.parse(text).map(parsed -> text));
        }
        return column.type() == Scalar.BOOLEAN
                ? text -> Outcome.of(truth(text))
                : new NestedReader(column, arrivalYear);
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
