package dev.assay.ingest.corrections;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells what a spreadsheet does by itself to a cell, on opening and saving a file, from what a person types. */
final class SpreadsheetChanges {
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final int KEPT_DIGITS = 15;
    private static final int SHOWN_DIGITS = 9;
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?=\\.?\\d)\\d{0,60}(\\.\\d{0,60})?([eE][+-]?\\d{1,3})?");
    private static final Pattern GROUPED =
            Pattern.compile("-?[1-9]\\d{0,2}([., ])\\d{3}(?:\\1\\d{3})*(?!\\1)([.,]\\d+)?");
    private static final Pattern MOMENT = Pattern.compile(
            "(?i)(?=\\d)(?:(\\d{1,4})[-/.](\\d\\d?)[-/.](\\d{1,4}))?[ T]?(?:(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)? ?([AP]M)?)?");
    private static final Pattern TAKEN_FOR_A_DATE = Pattern.compile(
            "(?i)\\d\\d?[-. ]{1,2}%1$s|%1$s[- ]\\d\\d".formatted("(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"));
    private static final Pattern ERROR = Pattern.compile("#(NAME\\?|VALUE!|REF!|NUM!|DIV/0!|##+)");

    private SpreadsheetChanges() {}

    /** Something of the cell is lost, and nothing is gained: nobody means that as a correction. */
    static boolean isLoss(String was, String now) {
        return now.replace("\r\n", "\n").equals(was.replace("\r\n", "\n"))
                || now.equals(new String(was.getBytes(StandardCharsets.UTF_8), WINDOWS))
                || now.equals(new String(was.getBytes(WINDOWS), WINDOWS))
                || ERROR.matcher(now).matches()
                || (TAKEN_FOR_A_DATE.matcher(now).matches()
                        && was.matches("(?i)[a-z]{3,9}-?\\d\\d?|\\d\\d?[-/.]\\d\\d?"))
                || lostDigits(was, now)
                || (MOMENT.matcher(was).matches() && now.equals(was.replaceAll("(?<![\\d:])0(?=\\d)", "")));
    }

    /** It may be the same value in another notation, which is a correction only where the notation was at fault. */
    static boolean isOtherNotation(String was, String now) {
        return now.equals(was.strip())
                || (now.matches("TRUE|FALSE") && now.equalsIgnoreCase(was))
                || readings(was.strip())
                        .anyMatch(before -> readings(now).anyMatch(after -> after.compareTo(before) == 0))
                || isSameMoment(was, now);
    }

    private static boolean lostDigits(String was, String now) {
        boolean scientific = now.matches(".*\\d[eE][+-]\\d+");
        boolean commas = scientific || !(was.contains(".") || now.contains("."));
        Optional<BigDecimal> before = number(commas ? was.replace(',', '.') : was);
        Optional<BigDecimal> after = number(commas ? now.replace(',', '.') : now);
        if (before.isEmpty() || after.isEmpty()) {
            return false;
        }
        BigDecimal left = after.get();
        if (before.get().compareTo(left) == 0) {
            return scientific || now.length() < was.length();
        }
        boolean shortened = scientific || (left.scale() > 0 && left.precision() >= SHOWN_DIGITS);
        int digits = shortened ? left.precision() : KEPT_DIGITS;
        return Stream.of(RoundingMode.HALF_UP, RoundingMode.DOWN)
                .anyMatch(mode ->
                        before.get().round(new MathContext(digits, mode)).compareTo(left) == 0);
    }

    private static Stream<BigDecimal> readings(String text) {
        Matcher grouped = GROUPED.matcher(text);
        return Stream.of(text, grouped.matches() ? text.replace(grouped.group(1), "") : text)
                .flatMap(each -> number(each.replace(',', '.')).stream());
    }

    private static Optional<BigDecimal> number(String text) {
        return NUMBER.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    /** In the notation that it had, a date with its day and month exchanged is a person's work. */
    private static boolean isSameMoment(String was, String now) {
        Matcher before = MOMENT.matcher(was);
        Matcher after = MOMENT.matcher(now);
        return before.matches()
                && after.matches()
                && !was.replaceAll("\\d", "0").equals(now.replaceAll("\\d", "0"))
                && dateParts(before).equals(dateParts(after))
                && minuteOfDay(before) == minuteOfDay(after)
                && (after.group(6) == null || part(before, 6) == part(after, 6));
    }

    private static List<Integer> dateParts(Matcher moment) {
        return IntStream.of(1, 2, 3)
                .map(group -> part(moment, group) % 100)
                .sorted()
                .boxed()
                .toList();
    }

    private static int minuteOfDay(Matcher moment) {
        String half = moment.group(7);
        int hour = half == null ? part(moment, 4) : part(moment, 4) % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        return hour * 60 + part(moment, 5);
    }

    private static int part(Matcher moment, int group) {
        return moment.group(group) == null ? 0 : Integer.parseInt(moment.group(group));
    }
}
