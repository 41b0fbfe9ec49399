package dev.assay.api.checks;

import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one rule made of a table before it was published. It holds no personal value.
 *
 * @param name what {@code retry --accept} takes
 * @param value what was measured; null if the rule could not run, or had nothing to compare
 * @param expected such as {@code at most 5%}
 * @param detail what the value counts, or why there is none
 * @param acceptedBecause the reason on record, where the status is accepted
 */
public record Check(
        String name,
        Severity severity,
        Status status,
        @Nullable BigDecimal value,
        String expected,
        @Nullable String detail,
        @Nullable String acceptedBecause) {

    public static final String ON_ANOMALY = "onAnomaly";
    public static final String REPEATED_FILE = "repeatedFile";
    public static final String SKIPPED_REMOVALS = "skippedRemovals";

    public static final String MOVED_ROWS = "movedRows";
    public static final String RESPELT_VALUES = "respeltValues";

    /** On a batch that another of its delivery holds back. Accepting it changes nothing. */
    public static final String DELIVERY = "wholeDelivery";

    public static final String PERSON_REMAINS = "personRemains";

    /** No check has this name: accepting it lets an erasure change the cells of other people that mention its person. */
    public static final String REPLACE_MENTIONS = "replaceMentions";

    public static final String SHARED_VALUES = "sharedValues";

    public enum Severity implements Labelled {
        INFO,
        WARNING,
        ERROR
    }

    public enum Status implements Labelled {
        PASSED,
        FAILED,
        /** It failed, and someone let the table through on record. */
        ACCEPTED
    }

    /** Whether it keeps the table from being published. */
    public boolean blocks() {
        return status == Status.FAILED && severity == Severity.ERROR;
    }

    /** Whether it is one of Assay's own warnings, which are about this batch and say nothing of the next. */
    public boolean warnsOfBatch() {
        return status == Status.FAILED
                && severity == Severity.WARNING
                && List.of(ON_ANOMALY, REPEATED_FILE, SKIPPED_REMOVALS).contains(name);
    }

    /** Accepted, if it failed, the acceptance names it, and it is not much worse than what was shown. */
    public Check under(@Nullable Acceptance accept) {
        if (accept == null || status != Status.FAILED || !accept.checks().contains(name)) {
            return this;
        }
        List<Acceptance.Shown> shown = Stream.ofNullable(accept.shown())
                .flatMap(List::stream)
                .filter(earlier -> earlier.check().equals(name))
                .toList();
        if (shown.isEmpty() || shown.stream().anyMatch(earlier -> isNoWorseThan(earlier.value()))) {
            return new Check(name, severity, Status.ACCEPTED, value, expected, detail, accept.reason());
        }
        String before = shown.stream()
                .map(earlier ->
                        earlier.value() == null ? "no value" : earlier.value().toPlainString())
                .collect(Collectors.joining(", "));
        return new Check(
                name,
                severity,
                status,
                value,
                expected,
                (detail == null ? "" : detail + "; ") + "what was accepted had " + before,
                null);
    }

    /** A tenth is allowed for, or a table that keeps taking batches could never be accepted. */
    private boolean isNoWorseThan(@Nullable BigDecimal earlier) {
        if (value == null || earlier == null) {
            return value == null && earlier == null;
        }
        BigDecimal rise = value.subtract(earlier);
        return rise.abs().compareTo(earlier.abs().movePointLeft(1)) <= 0
                || (rise.signum() < 0
                        ? expected.matches("(at most|below) .*") || (expected.matches("0%?") && value.signum() > 0)
                        : expected.matches("(at least|above) .*"));
    }

    /** Such as {@code email.nullValues: 12 (of 80 rows), expected at most 5}. */
    public String summary() {
        if (value == null) {
            return name + ": " + detail;
        }
        return name + ": " + value.toPlainString() + (detail == null ? "" : " (" + detail + ")") + ", expected "
                + expected;
    }
}
