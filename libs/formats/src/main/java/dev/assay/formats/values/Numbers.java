package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a number only if its type holds every digit. */
final class Numbers implements Notation {
    /** In threes, or in twos above the first thousand as in India. */
    private static final String GROUPS =
            "[1-9][0-9]{0,2}(?<mark>[%s \u00a0\u202f\u2009'\u2019])(?:(?:[0-9]{3}\\k<mark>){0,12}|(?:[0-9]{2}\\k<mark>){1,8})[0-9]{3}";

    private static final Pattern GROUPED_WITH_POINT = Pattern.compile(GROUPS.formatted(",") + "(?:\\.[0-9]*)?");
    private static final Pattern GROUPED_WITH_COMMA = Pattern.compile(GROUPS.formatted(".") + "(?:,[0-9]*)?");
    private static final Pattern PLAIN_FRACTION = Pattern.compile("-?[0-9]+\\.(?:[0-9]{1,2}|[0-9]{4,})");
    private static final int DIGITS_OF_A_GROUP = 3;
    private static final int DIGITS_OF_A_DOUBLE = 15;

    private static final int LONGEST = 1000;

    /**
     * As a spreadsheet saves a number that it shows in scientific notation: past eleven digits, or in that format. And
     * the six digits of C's %g.
     */
    private static final Pattern SCIENTIFIC = Pattern.compile(
            "[-+]?[0-9](?:(?:\\.[0-9]+)?E\\+(?:1[1-9]|[2-9][0-9])|\\.[0-9]{2,}E\\+[0-9]{2}|\\.[0-9]{5}e\\+[0-9]{2})");

    /** Not a spreadsheet's error, such as #DIV/0!. */
    private static final Pattern AMID_TEXT = Pattern.compile(
            "(?!#)(?=.*[\\p{L}\\p{Sc}%°])(?![^0-9]*[0-9.,]+[eE][-+]?[0-9])[^0-9]{0,5}+[0-9][0-9.,'\\h]*+[^0-9]{0,5}+");

    private final ColumnType type;
    private final @Nullable Pattern symbol;

    Numbers(Column column) {
        String written = column.input().symbol();
        this.type = column.type();
        this.symbol = written == null
                ? null
                : Pattern.compile("(?<=^|^[-+(\u2212])%1$s\\h*|\\h*%1$s(?=[-)]?$)".formatted(Pattern.quote(written)));
    }

    /** Whether 1.234 may as well be meant as it stands. */
    static boolean holdsThousandths(ColumnType type) {
        return type == Scalar.DOUBLE
                || (type instanceof ColumnType.Decimal decimal && decimal.scale() >= DIGITS_OF_A_GROUP);
    }

    @Override
    public Outcome judge(String written, Convention convention) {
        if (written.length() > LONGEST) {
            return Fault.NOT_OF_TYPE;
        }
        String text = withoutSymbol(written);
        Optional<String> number;
        if (convention == Convention.TYPED
                || (convention != Convention.DECIMAL_COMMA
                        && PLAIN_FRACTION.matcher(text).matches())) {
            number = Optional.of(text);
        } else if (isInDoubt(text, convention)) {
            return Fault.IN_DOUBT;
        } else {
            number = standard(text, convention == Convention.DECIMAL_COMMA ? ',' : '.');
        }
        if (convention != Convention.TYPED && number.filter(this::isShortened).isPresent()) {
            return Fault.SHORTENED;
        }
        Optional<String> exact = number.flatMap(this::exact);
        return exact.isPresent()
                ? new Outcome.Value(exact.get())
                : number.flatMap(Literals::number)
                        .map(this::misfit)
                        .orElseGet(() -> AMID_TEXT.matcher(text).matches() ? Fault.AMID_TEXT : Fault.NOT_OF_TYPE);
    }

    private String withoutSymbol(String text) {
        return symbol == null || text.length() > LONGEST
                ? text
                : symbol.matcher(text).replaceFirst("");
    }

    private boolean isInDoubt(String text, Convention convention) {
        if (convention == Convention.DECIMAL_POINT || convention == Convention.DECIMAL_COMMA) {
            return false;
        }
        Optional<Clue> clue = clue(text);
        boolean asItStands = convention == Convention.OPEN
                && clue.equals(Optional.of(Clue.POINT_OR_THOUSANDS))
                && (holdsThousandths(type)
                        || standard(text, ',').flatMap(this::exact).isEmpty());
        return !asItStands && clue.filter(form -> !convention.reads(form)).isPresent();
    }

    /** A double is a measurement, which claims no more digits than it shows. */
    private boolean isShortened(String number) {
        return type != Scalar.DOUBLE
                && number.indexOf('+', 1) > 0
                && SCIENTIFIC.matcher(number).matches()
                && new BigDecimal(number).scale() < 0;
    }

    private Fault misfit(BigDecimal number) {
        boolean tooFine = type == Scalar.DOUBLE
                ? Double.isFinite(number.doubleValue())
                : number.scale() > (type instanceof ColumnType.Decimal decimal ? decimal.scale() : 0);
        return tooFine ? Fault.TOO_FINE : Fault.OUT_OF_RANGE;
    }

    @Override
    public Optional<Clue> clue(String written) {
        String text = withoutSymbol(written);
        boolean hasPoint = text.contains(".");
        boolean hasComma = text.contains(",");
        if (!hasPoint && !hasComma) {
            return Optional.empty();
        }
        if (type != Scalar.INTEGER && PLAIN_FRACTION.matcher(text).matches()) {
            return Optional.of(Clue.POINT);
        }
        Optional<String> byPoint =
                standard(text, '.').filter(number -> Literals.number(number).isPresent());
        Optional<String> byComma =
                standard(text, ',').filter(number -> Literals.number(number).isPresent());
        if (byPoint.flatMap(this::exact).isEmpty()
                && byComma.flatMap(this::exact).isEmpty()) {
            return Optional.empty();
        }
        if (byPoint.isPresent() && byComma.isPresent()) {
            return Optional.of(hasPoint ? Clue.POINT_OR_THOUSANDS : Clue.COMMA_OR_THOUSANDS);
        }
        return Optional.of(
                byPoint.isPresent()
                        ? hasComma ? Clue.POINT_WITH_THOUSANDS : Clue.POINT
                        : hasPoint ? Clue.COMMA_WITH_THOUSANDS : Clue.COMMA);
    }

    /** With a point, a leading minus and no groups, if it is a number at all. */
    private static Optional<String> standard(String text, char separator) {
        String sign = "-";
        String digits;
        if (text.startsWith("(") && text.endsWith(")")) {
            digits = text.substring(1, text.length() - 1);
        } else if (text.startsWith("-") || text.startsWith("\u2212")) {
            digits = text.substring(1);
        } else if (text.endsWith("-")) {
            digits = text.substring(0, text.length() - 1);
        } else {
            sign = "+";
            digits = text.startsWith("+") ? text.substring(1) : text;
        }
        Matcher grouped = (separator == '.' ? GROUPED_WITH_POINT : GROUPED_WITH_COMMA).matcher(digits);
        String ungrouped = grouped.matches() ? digits.replace(grouped.group("mark"), "") : digits;
        return ungrouped.indexOf(separator == '.' ? ',' : '.') >= 0
                ? Optional.empty()
                : Optional.of(sign + ungrouped.replace(',', '.'));
    }

    private Optional<String> exact(String number) {
        return type == Scalar.DOUBLE
                ? Literals.number(number).filter(Numbers::survivesDouble).map(BigDecimal::toPlainString)
                : Literals.canonical(type, number, null);
    }

    /** Whether the nearest double, printed with as many digits as the number has, gives the number again. */
    private static boolean survivesDouble(BigDecimal number) {
        if (number.precision() <= DIGITS_OF_A_DOUBLE && number.scale() <= DIGITS_OF_A_DOUBLE) {
            return true;
        }
        double nearest = Double.parseDouble(number.toString());
        int digits = number.stripTrailingZeros().precision();
        return Double.isFinite(nearest)
                && Stream.of(RoundingMode.HALF_UP, RoundingMode.HALF_DOWN)
                        .map(tie -> new BigDecimal(nearest).round(new MathContext(digits, tie)))
                        .anyMatch(printed -> printed.compareTo(number) == 0);
    }
}
