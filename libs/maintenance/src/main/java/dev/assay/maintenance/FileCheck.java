package dev.assay.maintenance;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Subject;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.storage.StoredFile;
import dev.assay.tables.Lake;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.exceptions.NotFoundException;

/** Finds the files of a table's current version that are lost, cut short or cannot be decoded. */
public record FileCheck(Lake lake, Engine engine, Cancellation cancellation) {
    private static final int FILES_NAMED = 3;
    private static final int READ_ATTEMPTS = 6;

    /** How reading a bad file fails, and also one that an erasure has just replaced. */
    private static final Set<ErrorCode> SYMPTOMS = EnumSet.of(ErrorCode.ENGINE_FAILED, ErrorCode.INTERRUPTED);

    /** One result for each of the tables that exists. */
    public List<Verification> verify(Collection<TableName> tables) {
        return tables.stream()
                .distinct()
                .flatMap(table -> verify(table).stream())
                .toList();
    }

    /** Runs the work. If it fails as it would on a bad file, and one of the tables has such a file, the error says so. */
    public <T> T diagnosing(Supplier<Collection<TableName>> tables, Supplier<T> work) {
        try {
            return work.get();
        } catch (AssayException | NotFoundException | UncheckedIOException e) {
            if (!cancellation.isCancelled() && mayComeOfDamage(e)) {
                requireWhole(tables.get());
            }
            throw e;
        }
    }

    /** The same for a read that nothing else would repeat: it starts again if an erasure takes its files from under it. */
    public <T> T reading(Supplier<Collection<TableName>> tables, Supplier<T> work) {
        for (int attempt = 1; attempt < READ_ATTEMPTS; attempt++) {
            try {
                return work.get();
            } catch (AssayException | NotFoundException | UncheckedIOException e) {
                if (cancellation.isCancelled()
                        || (e instanceof AssayException known && known.code() != ErrorCode.INTERRUPTED)) {
                    throw e;
                }
            }
        }
        return diagnosing(tables, work);
    }

    static boolean mayComeOfDamage(RuntimeException error) {
        return !(error instanceof AssayException known) || SYMPTOMS.contains(known.code());
    }

    /** @throws AssayException with {@link ErrorCode#TABLE_DAMAGED} */
    public void requireWhole(Collection<TableName> tables) {
        String damage = verify(tables).stream()
                .filter(Verification::failed)
                .map(found -> found.table() + " is damaged: " + found.detail() + "."
                        + (found.mend() == null ? "" : " Mend it with `" + found.mend() + "`."))
                .collect(Collectors.joining(" "));
        if (!damage.isEmpty()) {
            throw new AssayException(ErrorCode.TABLE_DAMAGED, damage);
        }
    }

    /** The same, but it reads a table's files only if one of them is gone or has another size. */
    void requireAllThere(Collection<TableName> tables) {
        requireWhole(tables.stream()
                .filter(table -> {
                    try (TableTransaction transaction = lake.begin(table)) {
                        return !missing(transaction).isEmpty();
                    }
                })
                .toList());
    }

    /** Of the version that the transaction began with. It reads every file in full. */
    public Set<String> damaged(TableTransaction table) {
        Set<String> damaged = missing(table);
        Map<String, Long> rows = new TreeMap<>();
        table.base().stream()
                .flatMap(FileCheck::filesOf)
                .filter(file -> !damaged.contains(file.location()))
                .forEach(file -> rows.put(file.location(), file.recordCount()));
        damaged.addAll(engine.inspector(cancellation).unreadable(rows));
        return damaged;
    }

    /** By a listing, since a copy in the cache would hide that an object is gone. */
    private static Set<String> missing(TableTransaction table) {
        Map<String, Long> sizes = table.storage().list(table.location()).stream()
                .collect(Collectors.toMap(StoredFile::location, StoredFile::bytes));
        return table.base().stream()
                .flatMap(FileCheck::filesOf)
                .filter(file -> sizes.getOrDefault(file.location(), -1L) != file.fileSizeInBytes())
                .map(ContentFile::location)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Optional<Verification> verify(TableName table) {
        try {
            return look(table);
        } catch (NotFoundException | UncheckedIOException replacedMeanwhile) {
            try {
                return look(table);
            } catch (NotFoundException | UncheckedIOException e) {
                return Optional.of(Verification.differs(
                                table,
                                Subject.FILES,
                                "its metadata cannot be read (" + e.getMessage() + "), and must come from a backup")
                        .mendedBy(null));
            }
        }
    }

    private Optional<Verification> look(TableName table) {
        try (TableTransaction transaction = lake.begin(table)) {
            if (transaction.base().isEmpty()) {
                return Optional.empty();
            }
            Set<String> suspects = damaged(transaction);
            // One that a later version has replaced may rightly be gone.
            List<String> damaged = suspects.isEmpty()
                    ? List.of()
                    : lake.find(table).stream()
                            .flatMap(FileCheck::filesOf)
                            .map(ContentFile::location)
                            .filter(suspects::contains)
                            .distinct()
                            .toList();
            return Optional.of(
                    damaged.isEmpty()
                            ? Verification.ok(table, Subject.FILES)
                            : Verification.differs(table, Subject.FILES, inWords(damaged)));
        }
    }

    private static String inWords(List<String> damaged) {
        return (damaged.size() == 1 ? "1 file is" : damaged.size() + " files are") + " lost or cannot be read ("
                + damaged.stream().limit(FILES_NAMED).collect(Collectors.joining(", "))
                + (damaged.size() > FILES_NAMED ? ", ...)" : ")");
    }

    private static Stream<ContentFile<?>> filesOf(TableVersion table) {
        return table.partitions().stream()
                .flatMap(partition ->
                        Stream.<ContentFile<?>>concat(partition.files().stream(), partition.deletes().stream()));
    }
}
