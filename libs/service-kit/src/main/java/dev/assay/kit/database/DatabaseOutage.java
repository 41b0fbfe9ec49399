package dev.assay.kit.database;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.ConnectionException;

/** Tells that PostgreSQL is away from whatever the libraries have wrapped that in. */
public final class DatabaseOutage {
    private DatabaseOutage() {}

    public static Optional<AssayException> behind(Throwable failure, String service) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(cause -> cause instanceof ConnectionException
                        || (cause instanceof SQLException sql
                                && String.valueOf(sql.getSQLState()).matches("08...|57P0.")))
                .findFirst()
                .map(cause -> new AssayException(
                        ErrorCode.UNREACHABLE, service + " cannot reach PostgreSQL. See `assay status`.", cause));
    }
}
