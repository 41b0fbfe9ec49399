package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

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
        if (column.type() instanceof ColumnType.Decimal) {
            return text -> Literals.canonical(column.type(), text, null);
        }
        return column.type() instanceof Scalar scalar ? scalar(scalar, column.input()) : new NestedReader(column);
    }

    private static ValueReader scalar(Scalar scalar, ColumnInput input) {
        String format = input.format();
        return switch (scalar) {
            case TEXT -> Optional::of;
            case JSON -> text -> JsonValue.parse(text).map(parsed -> text);
            case INTEGER -> text -> Literals.canonical(Scalar.INTEGER, text, null);
            case DOUBLE ->
                text -> Literals.number(text)
                        .filter(ValueReader::survivesDouble)
                        .map(BigDecimal::toPlainString);
            case BOOLEAN -> ValueReader::truth;
            case DATE, TIME, TIMESTAMP, LOCAL_TIMESTAMP ->
                new Times(scalar, format == null ? null : Literals.formatter(format), zone(input))::read;
        };
    }

    private static ZoneId zone(ColumnInput input) {
        return input.defaultZone() == null ? ZoneOffset.UTC : ZoneId.of(input.defaultZone());
    }

    /** Whether the nearest double, printed with as many digits as the number has, gives the number again. */
    private static boolean survivesDouble(BigDecimal number) {
        double nearest = Double.parseDouble(number.toString());
        int digits = number.stripTrailingZeros().precision();
        return Double.isFinite(nearest)
                && Stream.of(RoundingMode.HALF_UP, RoundingMode.HALF_DOWN)
                        .map(tie -> new BigDecimal(nearest).round(new MathContext(digits, tie)))
                        .anyMatch(printed -> printed.compareTo(number) == 0);
    }

    private static Optional<String> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> Optional.of("true");
            case "false", "f", "no", "n", "0" -> Optional.of("false");
            default -> Optional.empty();
        };
    }
}
