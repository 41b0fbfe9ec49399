package dev.assay.core;

import java.sql.SQLException;
import java.util.Optional;

/** Tells that PostgreSQL has no room, from whatever the libraries have wrapped that in. */
public final class FullDatabase {
    private static final String DISK_FULL = "53100";

    private FullDatabase() {}

    public static Optional<AssayException> behind(Throwable failure) {
        return Causes.of(failure)
                .filter(cause -> cause instanceof SQLException sql && DISK_FULL.equals(sql.getSQLState()))
                .findFirst()
                .map(cause -> new AssayException(
                        ErrorCode.DISK_FULL, "PostgreSQL's disk is full. Make room on it.", failure));
    }
}
