package dev.assay.kit.outage;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import dev.assay.core.FullDatabase;
import java.sql.SQLException;
import java.util.Optional;
import org.jdbi.v3.core.ConnectionException;

/** Tells that PostgreSQL is away, or has no room, from whatever the libraries have wrapped that in. */
public final class DatabaseOutage {
    private DatabaseOutage() {}

    public static Optional<AssayException> behind(Throwable failure, String service) {
        return FullDatabase.behind(failure).or(() -> away(failure, service));
    }

    private static Optional<AssayException> away(Throwable failure, String service) {
        return Causes.of(failure)
                .filter(cause -> cause instanceof ConnectionException
                        || (cause instanceof SQLException sql
                                && String.valueOf(sql.getSQLState()).matches("08...|57P0.")))
                .findFirst()
                .map(cause -> new AssayException(
                        ErrorCode.UNREACHABLE, service + " cannot reach PostgreSQL. See `assay status`.", cause));
    }
}
