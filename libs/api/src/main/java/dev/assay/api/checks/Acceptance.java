package dev.assay.api.checks;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a table through although these checks fail.
 *
 * @param checks their names
 * @param reason kept with each check that it lets through
 * @param shown the failures that a retried run had under those names, which are then all that it lets through
 */
public record Acceptance(
        List<String> checks, String reason, @Nullable List<Shown> shown) {
    public record Shown(String check, @Nullable BigDecimal value) {}

    public Acceptance(List<String> checks, String reason) {
        this(checks, reason, null);
    }

    /** The same, for no other failures than these. */
    public Acceptance of(List<Check> failed) {
        return new Acceptance(
                checks,
                reason,
                failed.stream()
                        .filter(check -> checks.contains(check.name()))
                        .map(check -> new Shown(check.name(), check.value()))
                        .distinct()
                        .toList());
    }

    /** The stop of a change of contract that would take rows or values out of silver. */
    public static final String ROWS_WOULD_LEAVE = "rowsWouldLeave";

    /** As it goes on record. */
    public String wording() {
        return String.join(", ", checks) + ": " + reason;
    }

    public static boolean covers(@Nullable Acceptance accept, String check) {
        return accept != null && accept.checks.contains(check);
    }
}
