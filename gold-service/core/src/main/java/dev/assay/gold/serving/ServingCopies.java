package dev.assay.gold.serving;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.serving.ServedCopy.State;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.CopyFile;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Keeps a table in PostgreSQL for each name that is served. Callers say which copy to look at and never what to put in
 * it: that is found out under the copy's lock, so an older version cannot overwrite a newer, however late a call comes.
 */
public final class ServingCopies {
    private static final String ATTEMPT = "attempt";
    /** The classes of SQLSTATE that say no to these rows or columns: data, constraints, dependants, limits. */
    private static final List<String> REFUSALS = List.of("0A", "22", "23", "2B", "42", "54");

    private final Jdbi jdbi;
    private final Lake lake;
    private final EngineSettings settings;
    private final Supplier<Map<TableName, TableName>> sources;

    /** @param sources each name that is to be served now, with the table that it stands for */
    public ServingCopies(Jdbi jdbi, Lake lake, EngineSettings settings, Supplier<Map<TableName, TableName>> sources) {
        this.jdbi = jdbi;
        this.lake = lake;
        this.settings = settings;
        this.sources = sources;
    }

    public List<ServedCopy> all() {
        return jdbi.withHandle(handle -> new CopyLedger(handle).all());
    }

    /** The copies under the table's name and under the one without {@code _vN}. A failure is in the result. */
    public List<ServedCopy> sync(TableName table, Cancellation cancellation) {
        return Stream.of(table, new TableName(table.layer(), table.stem()))
                .distinct()
                .flatMap(name -> syncName(name, cancellation).stream())
                .toList();
    }

    /** Holds the copies that stand for this table against it. It changes nothing. */
    public List<Verification> verify(TableName table, Cancellation cancellation) {
        List<Verification> found = new ArrayList<>();
        try (Handle handle = jdbi.open()) {
            for (Map.Entry<TableName, TableName> served : new TreeMap<>(sources.get()).entrySet()) {
                if (served.getValue().equals(table)) {
                    new CopyVerifier(handle, lake, settings, cancellation)
                            .verify(served.getKey(), table)
                            .ifPresent(found::add);
                }
            }
        } catch (SQLException | IOException e) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED, "The copy of " + table + " could not be compared. " + explain(e), e);
        }
        return found;
    }

    /** Tries again those that failed and have waited their time. */
    public void retryDue() {
        jdbi.withHandle(handle -> new CopyLedger(handle).due())
                .forEach(copy -> syncName(copy.name(), new Cancellation()));
    }

    /** Finds what no run has reported: a copy that is missing, old or unwanted. Failed ones keep their own pace. */
    public void sweep() {
        Map<TableName, TableName> wanted = sources.get();
        List<ServedCopy> known = all();
        Stream.concat(wanted.keySet().stream(), known.stream().map(ServedCopy::name))
                .distinct()
                .filter(name -> known.stream().noneMatch(copy -> copy.name().equals(name) && copy.problem() != null))
                .filter(name -> !published(wanted, name)
                        .flatMap(table -> new TableHistory(table).newest())
                        .map(version -> jdbi.withHandle(handle -> new CopyLedger(handle).holds(name, version)))
                        .orElseGet(() ->
                                known.stream().noneMatch(copy -> copy.name().equals(name))))
                .forEach(name -> syncName(name, new Cancellation()));
    }

    private Optional<ServedCopy> syncName(TableName name, Cancellation cancellation) {
        try {
            return jdbi.inTransaction(handle -> {
                CopyLedger ledger = new CopyLedger(handle);
                ledger.lock(name);
                handle.savepoint(ATTEMPT);
                try {
                    return attempt(handle, name, cancellation);
                } catch (SQLException | IOException | RuntimeException e) {
                    handle.rollbackToSavepoint(ATTEMPT);
                    ledger.failed(name, needsAPerson(e) ? State.STUCK : State.BEHIND, explain(e));
                    return Optional.of(ledger.get(name));
                }
            });
        } catch (JdbiException e) {
            // Not even the failure is on record, so it is left to the sweep.
            return Optional.of(new ServedCopy(name, State.BEHIND, null, null, null, explain(e)));
        }
    }

    private Optional<ServedCopy> attempt(Handle handle, TableName name, Cancellation cancellation)
            throws SQLException, IOException {
        CopyLedger ledger = new CopyLedger(handle);
        PostgresTable copy = new PostgresTable(handle, name, cancellation);
        Optional<TableVersion> published = published(sources.get(), name);
        if (published.isEmpty()) {
            copy.drop();
            ledger.forget(name);
            return Optional.empty();
        }
        TableVersion table = published.get();
        PublishedVersion version = new TableHistory(table).newest().orElseThrow();
        if (!ledger.holds(name, version)) {
            copy.replace(PostgresColumn.of(table.schema()), () -> CopyFile.of(table.files(), settings, cancellation));
            ledger.copied(name, table.name(), version);
        }
        return Optional.of(ledger.get(name));
    }

    private Optional<TableVersion> published(Map<TableName, TableName> wanted, TableName name) {
        return Optional.ofNullable(wanted.get(name))
                .flatMap(lake::find)
                .filter(table -> table.snapshotId().isPresent());
    }

    private static boolean needsAPerson(Exception failure) {
        if (failure instanceof SQLException sql) {
            return REFUSALS.stream().anyMatch(String.valueOf(sql.getSQLState())::startsWith);
        }
        return failure instanceof AssayException known && known.code() == ErrorCode.SERVING_FAILED;
    }

    private static String explain(Exception failure) {
        ServerErrorMessage server = failure instanceof PSQLException sql ? sql.getServerErrorMessage() : null;
        if (server != null) {
            return "PostgreSQL refused it: " + server.getMessage()
                    + (server.getDetail() == null ? "" : " (" + server.getDetail() + ")") + ".";
        }
        return failure instanceof AssayException known ? known.getMessage() : failure.toString();
    }
}
