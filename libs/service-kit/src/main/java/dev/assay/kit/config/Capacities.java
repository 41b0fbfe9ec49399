package dev.assay.kit.config;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;

/** The settings that say how much work a service takes on. */
public final class Capacities {
    private Capacities() {}

    /** Refuses a limit under which every request would be turned away. */
    public static int atLeastOne(String variable, int limit) {
        if (limit < 1) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID, variable + " is " + limit + ", but it must be at least 1.");
        }
        return limit;
    }
}
