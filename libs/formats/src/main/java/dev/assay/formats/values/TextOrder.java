package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells where the order of two texts is not that of what they mean, as with {@code 10} and {@code 9}. */
public final class TextOrder {
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,100}");
    private static final Pattern HEXADECIMAL = Pattern.compile("\\p{XDigit}{1,100}");
    private static final Pattern LACKS_CENTURY = Pattern.compile(
            "^(?<start>(?:[0-9]{1,2}[-/. ])?(?:[0-9]{1,2}(?=/)|\\p{Alpha}{3,9})[-/. ]|[0-9]{2}[-.][0-9]{2}[-.])(?=[0-9]{2}(?: |$))");
    private static final Pattern LACKS_DAY = Pattern.compile("^([0-9]{1,2}|\\p{Alpha}{3,9})([-/ ])(?=[0-9]{4}$)");
    private static final List<Notation> TIMES = Stream.of(Scalar.TIMESTAMP, Scalar.TIME)
            .map(type -> Notation.of(Column.of("t", type, false)).orElseThrow())
            .toList();

    private TextOrder() {}

    /** @param first sorts before the second as text */
    public static boolean misleads(String first, String second) {
        String one = ValueReader.unpadded(first);
        String other = ValueReader.unpadded(second);
        List<Integer> asTimes = TIMES.stream()
                .flatMap(times -> Stream.of(Convention.DAY_FIRST, Convention.MONTH_FIRST)
                        .flatMap(way -> times
                                .read(whole(one), way)
                                .flatMap(
                                        earlier -> times.read(whole(other), way).map(earlier::compareTo))
                                .stream()))
                .toList();
        if (!asTimes.isEmpty()) {
            return asTimes.stream().anyMatch(order -> order > 0);
        }
        Optional<BigDecimal> number = plain(one);
        if (number.isPresent() && plain(other).isPresent()) {
            // 1.10 may also be the version after 1.9.
            return number.get().compareTo(plain(other).get()) > 0
                    || (number.get().signum() > 0 && isAlike(DIGITS, one, other) && isLarger(DIGITS, 10, one, other));
        }
        // Ids of one length, such as hashes and ULIDs, are made to sort as text.
        if (one.length() == other.length() && one.chars().allMatch(Character::isLetterOrDigit)) {
            return false;
        }
        if (isAlike(HEXADECIMAL, one, other)) {
            return isLarger(HEXADECIMAL, 16, one, other);
        }
        return isAlike(DIGITS, one, other) && isLarger(DIGITS, 10, one, other);
    }

    /** With a century, and a day, where a date lacks them. */
    private static String whole(String text) {
        return LACKS_DAY
                .matcher(LACKS_CENTURY.matcher(text).replaceFirst("${start}20"))
                .replaceFirst("1$2$1$2");
    }

    /** Without an exponent, which a hexadecimal id may seem to have. */
    private static Optional<BigDecimal> plain(String text) {
        return Literals.number(text).filter(any -> text.chars().noneMatch(Character::isLetter));
    }

    private static boolean isAlike(Pattern number, String one, String other) {
        return number.matcher(one).replaceAll("0").equals(number.matcher(other).replaceAll("0"));
    }

    /** By the first of their numbers that differs, as in v1.10 and v1.9. */
    private static boolean isLarger(Pattern number, int radix, String one, String other) {
        List<String> these =
                number.matcher(one).results().map(MatchResult::group).toList();
        List<String> those =
                number.matcher(other).results().map(MatchResult::group).toList();
        for (int i = 0; i < these.size(); i++) {
            int order = new BigInteger(these.get(i), radix).compareTo(new BigInteger(those.get(i), radix));
            if (order != 0) {
                return order > 0;
            }
        }
        return false;
    }
}
