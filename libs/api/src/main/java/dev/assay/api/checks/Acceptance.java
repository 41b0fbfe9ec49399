package dev.assay.api.checks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a table through although these checks fail.
 *
 * @param checks their names
 * @param reason kept with each check that it lets through
 */
public record Acceptance(List<String> checks, String reason) {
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
