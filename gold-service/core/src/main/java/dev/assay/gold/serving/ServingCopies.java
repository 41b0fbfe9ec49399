package dev.assay.gold.serving;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.serving.ServedCopy.State;
import dev.assay.api.serving.ServedName;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.Lake;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/**
 * Keeps a table in PostgreSQL for each name that is served. Callers say which copy to look at and never what to put in
 * it: that is found out under the copy's lock, so an older version cannot overwrite a newer, however late a call comes.
 */
public final class ServingCopies {
    /** An erasure or the upkeep may delete the version that is being copied. A lost file fails every time. */
    private static final int MOST_STARTS = 3;

    private final Jdbi jdbi;
    private final Lake lake;
    private final EngineSettings settings;
    private final Supplier<List<ServedName>> sources;

    /** @param sources each name that is to be served now, with the table that it stands for */
    public ServingCopies(Jdbi jdbi, Lake lake, EngineSettings settings, Supplier<List<ServedName>> sources) {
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
        return of(table, sync(List.of(table), cancellation));
    }

    /** The same for several tables, in one transaction with the rest of the releases that they have yet to show. */
    public Map<TableName, ServedCopy> sync(List<TableName> tables, Cancellation cancellation) {
        return refresh(tables.stream().flatMap(CopyRefresh::namesOf).toList(), cancellation);
    }

    /** The table's own among them. */
    public static List<ServedCopy> of(TableName table, Map<TableName, ServedCopy> synced) {
        return CopyRefresh.namesOf(table)
                .flatMap(name -> Stream.ofNullable(synced.get(name)))
                .toList();
    }

    /** Holds the copies that stand for this table against it. It changes nothing. */
    public List<Verification> verify(TableName table, Cancellation cancellation) {
        List<Verification> found = new ArrayList<>();
        try (Handle handle = jdbi.open()) {
            for (ServedName served : sources.get()) {
                if (served.table().equals(table)) {
                    new CopyVerifier(handle, lake, settings, cancellation)
                            .verify(served.name(), table)
                            .ifPresent(found::add);
                }
            }
        } catch (SQLException | IOException e) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "The copy of " + table + " could not be compared. " + CopyRefresh.explain(e),
                    e);
        }
        return found;
    }

    /** Tries again those that failed and have waited their time. */
    public void retryDue() {
        eachWithItsReleases(
                jdbi.withHandle(handle -> new CopyLedger(handle).due()).stream().map(ServedCopy::name));
    }

    /** Finds what no run has reported: a copy that is missing, old or unwanted. Failed ones keep their own pace. */
    public void sweep() {
        Map<TableName, TableName> wanted =
                sources.get().stream().collect(Collectors.toMap(ServedName::name, ServedName::table));
        Map<TableName, ServedCopy> known = all().stream().collect(Collectors.toMap(ServedCopy::name, copy -> copy));
        Map<TableName, TableVersion> tables = new HashMap<>();
        Set<TableName> unreadable = new HashSet<>();
        read(List.copyOf(Set.copyOf(wanted.values())), tables, unreadable);
        Map<TableName, String> held = jdbi.withHandle(handle -> new CopyLedger(handle).snapshotsHeld(wanted.keySet()));
        eachWithItsReleases(Stream.concat(wanted.keySet().stream(), known.keySet().stream())
                .distinct()
                .filter(name -> !unreadable.contains(wanted.get(name)))
                .filter(name -> Optional.ofNullable(known.get(name))
                        .map(ServedCopy::problem)
                        .isEmpty())
                .filter(name -> Optional.ofNullable(wanted.get(name))
                        .map(tables::get)
                        .filter(table -> table.snapshotId().isPresent())
                        .map(table -> !CopyRefresh.isNewest(held.get(name), table))
                        .orElseGet(() -> known.containsKey(name))));
    }

    /** At once if it can. A damaged table is for {@code assay verify} to name, and must not hide the others. */
    private void read(List<TableName> names, Map<TableName, TableVersion> found, Set<TableName> unreadable) {
        try {
            found.putAll(lake.findAll(names));
        } catch (NotFoundException | UncheckedIOException | IllegalArgumentException damaged) {
            if (names.size() == 1) {
                unreadable.addAll(names);
            } else {
                names.forEach(name -> read(List.of(name), found, unreadable));
            }
        }
    }

    /** Not all at once, so that one which fails holds up none that is unrelated. */
    private void eachWithItsReleases(Stream<TableName> names) {
        Set<TableName> done = new HashSet<>();
        names.forEach(name -> {
            if (!done.contains(name)) {
                done.addAll(refresh(List.of(name), new Cancellation()).keySet());
            }
        });
    }

    private Map<TableName, ServedCopy> refresh(List<TableName> asked, Cancellation cancellation) {
        Set<TableName> names = new TreeSet<>(asked);
        int starts = 0;
        try (Handle handle = jdbi.open()) {
            while (true) {
                followRenames(handle, names, cancellation);
                handle.begin();
                try {
                    new CopyLedger(handle).lock(names);
                    CopyRefresh refresh =
                            new CopyRefresh(jdbi, handle, lake, settings, names, sources.get(), cancellation);
                    // More names mean more locks, which are taken in their order.
                    if (!names.addAll(refresh.releasedWithThem())) {
                        Optional<Map<TableName, ServedCopy>> copies = refresh.run(++starts < MOST_STARTS);
                        if (copies.isPresent()) {
                            handle.commit();
                            return copies.get();
                        }
                    }
                } finally {
                    if (handle.isInTransaction()) {
                        handle.rollback();
                    }
                }
            }
        } catch (JdbiException e) {
            // Not even the failure is on record, so it is left to the sweep.
            return asked.stream()
                    .distinct()
                    .collect(Collectors.toMap(
                            name -> name,
                            name -> new ServedCopy(name, State.BEHIND, null, null, null, CopyRefresh.explain(e))));
        }
    }

    /** Each in a transaction of its own. One that fails stays due, so the refresh leaves its copy alone and tries again later. */
    private void followRenames(Handle handle, Set<TableName> names, Cancellation cancellation) {
        CopyRenames renames = new CopyRenames(handle, lake.renames(), cancellation);
        for (TableName name : names.stream().filter(renames::awaits).toList()) {
            handle.begin();
            try {
                renames.follow(name);
                handle.commit();
            } catch (SQLException | AssayException | JdbiException held) {
                handle.rollback();
            }
        }
    }
}
