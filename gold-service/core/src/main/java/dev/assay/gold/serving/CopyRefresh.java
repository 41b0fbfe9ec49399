package dev.assay.gold.serving;

import dev.assay.api.query.PublishedVersion;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.serving.ServedCopy.State;
import dev.assay.api.serving.ServedName;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.CopyFile;
import dev.assay.tables.Descriptions;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Brings several copies up to one state of the catalog, in a transaction that holds their locks. One that needs a person
 * stays behind, with its {@code publishGroup}; any other failure keeps them all as they were.
 */
final class CopyRefresh {
    private static final String ATTEMPT = "attempt";

    /** The classes of SQLSTATE that say no to these rows or columns: data, constraints, dependants, limits. */
    private static final List<String> REFUSALS = List.of("0A", "22", "23", "2B", "42", "54");

    private final Jdbi jdbi;
    private final Handle handle;
    private final Lake lake;
    private final EngineSettings settings;
    private final Cancellation cancellation;
    private final CopyLedger ledger;
    private final List<TableName> names;
    private final List<ServedName> served;

    /** Those that do not hold what they should. */
    private final List<Due> due = new ArrayList<>();

    /** @param table empty if there is to be no copy */
    private record Due(TableName name, @Nullable String group, Optional<TableVersion> table) {}

    private static final class Failure extends Exception {
        final transient Due copy;
        final Exception why;

        Failure(Due copy, Exception why) {
            this.copy = copy;
            this.why = why;
        }
    }

    private interface Step {
        void run() throws SQLException, IOException;
    }

    CopyRefresh(
            Jdbi jdbi,
            Handle handle,
            Lake lake,
            EngineSettings settings,
            Set<TableName> names,
            List<ServedName> served,
            Cancellation cancellation) {
        this.jdbi = jdbi;
        this.handle = handle;
        this.lake = lake;
        this.settings = settings;
        this.cancellation = cancellation;
        this.ledger = new CopyLedger(handle);
        this.names = List.copyOf(names);
        this.served = served;
        Map<TableName, ServedName> wanted = served.stream()
                .filter(each -> names.contains(each.name()))
                .collect(Collectors.toMap(ServedName::name, each -> each));
        Map<TableName, TableVersion> tables = lake.findAll(
                wanted.values().stream().flatMap(CopyRefresh::storedAs).toList());
        // After the tables, or one that is renamed in between would pass for one that is gone.
        CopyRenames renames = new CopyRenames(handle, lake.renames(), cancellation);
        Map<TableName, String> held = ledger.snapshotsHeld(names);
        for (TableName name : names) {
            if (renames.awaits(name)) {
                ledger.failed(
                        name,
                        State.BEHIND,
                        "It has yet to follow a rename, which waits for long queries and open transactions.");
                continue;
            }
            Optional<ServedName> own = Optional.ofNullable(wanted.get(name));
            Optional<TableVersion> table = own.flatMap(each -> storedAs(each)
                            .flatMap(stored -> Stream.ofNullable(tables.get(stored)))
                            .findFirst())
                    .filter(found -> found.snapshotId().isPresent());
            if (table.filter(found -> isNewest(held.get(name), found)).isEmpty()) {
                due.add(new Due(name, own.map(ServedName::group).orElse(null), table));
            }
        }
    }

    private static Stream<TableName> storedAs(ServedName name) {
        return Stream.concat(Stream.ofNullable(name.movingFrom()), Stream.of(name.table()));
    }

    /** Its own, and the one without {@code _vN}. */
    static Stream<TableName> namesOf(TableName table) {
        return Stream.of(table, table.unversioned()).distinct();
    }

    /** The copies of all the tables in the releases that these copies are about to show. */
    List<TableName> releasedWithThem() {
        Map<TableName, Long> copied = new HashMap<>();
        ledger.among(due.stream().map(Due::name).toList())
                .forEach(copy ->
                        Optional.ofNullable(copy.version()).ifPresent(version -> copied.put(copy.name(), version)));
        // The tables of one release share its time, so it is read once and not for each.
        Map<Instant, List<TableName>> byTime = new HashMap<>();
        for (Due copy : due) {
            copy.table()
                    .ifPresent(table -> byTime.computeIfAbsent(
                                    Optional.ofNullable(copied.get(copy.name()))
                                            .flatMap(new TableHistory(table)::find)
                                            .flatMap(TableVersion::publishedAt)
                                            .orElse(Instant.EPOCH),
                                    any -> new ArrayList<>())
                            .add(table.name()));
        }
        Set<TableName> tables = new HashSet<>();
        byTime.forEach((since, copies) -> tables.addAll(lake.releasedWith(copies, since)));
        return served.stream()
                .filter(each -> tables.contains(each.table()))
                .map(ServedName::name)
                .toList();
    }

    /**
     * Gives the copies that there are afterwards.
     *
     * @param mayStartAgain if so, it gives nothing when the files of a version go while it reads them
     */
    Optional<Map<TableName, ServedCopy>> run(boolean mayStartAgain) {
        while (!due.isEmpty()) {
            handle.savepoint(ATTEMPT);
            try {
                attempt();
                due.clear();
            } catch (Failure failure) {
                if (mayStartAgain && isOvertaken(failure.why)) {
                    return Optional.empty();
                }
                handle.rollbackToSavepoint(ATTEMPT);
                leaveBehind(failure.copy, failure.why);
            }
        }
        return Optional.of(ledger.among(names).stream().collect(Collectors.toMap(ServedCopy::name, copy -> copy)));
    }

    private void leaveBehind(Due failed, Exception why) {
        boolean stuck = needsAPerson(why);
        ledger.failed(failed.name(), stuck ? State.STUCK : State.BEHIND, explain(why));
        due.remove(failed);
        List<Due> held = due.stream()
                .filter(copy ->
                        !stuck || (failed.group() != null && failed.group().equals(copy.group())))
                .toList();
        for (Due copy : held) {
            if (copy.table().isEmpty() && ledger.get(copy.name()).version() == null) {
                ledger.forget(copy.name());
            } else {
                ledger.failed(
                        copy.name(), State.BEHIND, "It changes together with " + failed.name() + ". " + explain(why));
            }
        }
        due.removeAll(held);
    }

    /** Those that shut readers out come last, once their rows are at hand. */
    private void attempt() throws Failure {
        Map<Due, Optional<CopyFile>> exclusive = new LinkedHashMap<>();
        try {
            for (Due copy : due) {
                step(copy, () -> {
                    if (target(copy).shutsReadersOut(copy.table().map(table -> PostgresColumn.of(table.schema())))) {
                        exclusive.put(copy, copy.table().map(this::rowsOf));
                    } else {
                        write(copy, Optional.empty());
                    }
                });
            }
            if (!exclusive.isEmpty()) {
                step(
                        exclusive.keySet().iterator().next(),
                        () -> PostgresTable.shutReadersOut(
                                handle,
                                exclusive.keySet().stream().map(Due::name).toList()));
            }
            for (Map.Entry<Due, Optional<CopyFile>> copy : exclusive.entrySet()) {
                step(copy.getKey(), () -> write(copy.getKey(), copy.getValue()));
            }
        } finally {
            exclusive.values().forEach(file -> file.ifPresent(CopyFile::close));
        }
    }

    /** @param reshaped its rows, if it is to have other columns */
    private void write(Due copy, Optional<CopyFile> reshaped) throws SQLException, IOException {
        TableVersion table = copy.table().orElse(null);
        if (table == null) {
            target(copy).drop();
            ledger.forget(copy.name());
            return;
        }
        CopyWriter writer = new CopyWriter(jdbi, handle, copy.name(), settings, cancellation);
        if (reshaped.isEmpty() && target(copy).exists()) {
            writer.update(table, ledger.snapshotIn(copy.name()).flatMap(new TableHistory(table)::find));
        } else {
            try (CopyFile rows = reshaped.orElseGet(() -> rowsOf(table))) {
                writer.create(table, rows);
            }
        }
        target(copy).describe(Descriptions.of(table));
        ledger.copied(copy.name(), table.name(), newest(table));
    }

    private static void step(Due copy, Step step) throws Failure {
        try {
            step.run();
        } catch (SQLException | IOException | RuntimeException e) {
            throw new Failure(copy, e);
        }
    }

    private PostgresTable target(Due copy) {
        return new PostgresTable(handle, copy.name(), cancellation);
    }

    private CopyFile rowsOf(TableVersion table) {
        return CopyFile.of(table.files(), settings, cancellation);
    }

    static boolean isNewest(@Nullable String snapshotId, TableVersion table) {
        return newest(table).snapshotId().equals(snapshotId);
    }

    private static PublishedVersion newest(TableVersion table) {
        return new TableHistory(table).newest().orElseThrow();
    }

    private static boolean isOvertaken(Exception failure) {
        return failure instanceof NotFoundException
                || (failure instanceof AssayException known && known.code() == ErrorCode.INTERRUPTED);
    }

    private static boolean needsAPerson(Exception failure) {
        if (failure instanceof SQLException sql) {
            return REFUSALS.stream().anyMatch(String.valueOf(sql.getSQLState())::startsWith);
        }
        return failure instanceof AssayException known && known.code() == ErrorCode.SERVING_FAILED;
    }

    static String explain(Exception failure) {
        ServerErrorMessage server = failure instanceof PSQLException sql ? sql.getServerErrorMessage() : null;
        if (server != null) {
            return "PostgreSQL refused it: " + server.getMessage()
                    + (server.getDetail() == null ? "" : " (" + server.getDetail() + ")") + ".";
        }
        return failure instanceof AssayException known ? known.getMessage() : failure.toString();
    }
}
