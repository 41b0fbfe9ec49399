package dev.assay.kit.outage;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import java.sql.SQLException;
import java.util.Optional;
import org.jdbi.v3.core.ConnectionException;

/** Tells that PostgreSQL is away, or has no room, from whatever the libraries have wrapped that in. */
public final class DatabaseOutage {
    private static final String DISK_FULL = "53100";

    private DatabaseOutage() {}

    public static Optional<AssayException> behind(Throwable failure, String service) {
        if (Causes.of(failure)
                .anyMatch(cause -> cause instanceof SQLException sql && DISK_FULL.equals(sql.getSQLState()))) {
            return Optional.of(
                    new AssayException(ErrorCode.DISK_FULL, "PostgreSQL's disk is full. Make room on it.", failure));
        }
        return Causes.of(failure)
                .filter(cause -> cause instanceof ConnectionException
                        || (cause instanceof SQLException sql
                                && String.valueOf(sql.getSQLState()).matches("08...|57P0.")))
                .findFirst()
                .map(cause -> new AssayException(
                        ErrorCode.UNREACHABLE, service + " cannot reach PostgreSQL. See `assay status`.", cause));
    }
}
