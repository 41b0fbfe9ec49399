package dev.assay.ingest.corrections;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.runs.Settling;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.FormulaGuard;
import dev.assay.engine.Places;
import dev.assay.engine.Rejects;
import dev.assay.ingest.bronze.AmendmentFile;
import dev.assay.ingest.bronze.RejectsSheet;
import dev.assay.tables.Layouts;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Works out the batches that a person's corrections or dismissals make: one for each batch whose rejects they settle.
 * Only a row that is in quarantine can be settled, so that a slip in {@code _row} never overwrites a published one.
 */
public final class Amendments {
    private final Rejects rejects;
    private final TableVersion bronze;
    private final Places places;
    private final LongFunction<QuarantinedRows> quarantine;
    private final Map<Long, Iterable<AmendmentFile.Line>> byBase = new TreeMap<>();
    private long rows;
    private long unedited;
    private long repeated;
    private long erased;
    private long restoredCells;

    /** @param quarantine what it has of a batch */
    public Amendments(Rejects rejects, TableVersion bronze, LongFunction<QuarantinedRows> quarantine) {
        this.rejects = rejects;
        this.bronze = bronze;
        this.places = Places.of(Optional.of(bronze));
        this.quarantine = quarantine;
    }

    /** The lines of each new batch, by the batch that it amends. */
    public Map<Long, Iterable<AmendmentFile.Line>> byBase() {
        return byBase;
    }

    public Settling counts() {
        return new Settling(rows, unedited, repeated, erased, restoredCells, List.of());
    }

    /** @param numbers empty for all that the batch has in quarantine */
    public Amendments dismiss(long batchId, List<Long> numbers) {
        long base = places.baseOf(batchId);
        NavigableSet<Long> wanted = new TreeSet<>(numbers);
        long[] found = quarantine.apply(base).ranges().stream()
                .filter(range -> !wanted.isEmpty() || range.batchId() == batchId)
                .flatMapToLong(range -> wanted.isEmpty()
                        ? LongStream.rangeClosed(range.first(), range.last())
                        : among(wanted, range).mapToLong(RowId::row))
                .sorted()
                .distinct()
                .toArray();
        LongStream.of(found).forEach(wanted::remove);
        repeated = wanted.size();
        if (!wanted.isEmpty()) {
            read(base, wanted).keySet().stream()
                    .filter(id -> places.dismisses(id.batchId()))
                    .forEach(id -> wanted.remove(id.row()));
        }
        if (!wanted.isEmpty()) {
            throw refusal("Row %s of batch %s is not in quarantine. `assay rejects %s --batch %s` lists those that are."
                    .formatted(wanted.first(), batchId, bronze.name().name(), batchId));
        }
        rows = found.length;
        if (rows > 0) {
            byBase.put(
                    base,
                    () -> LongStream.of(found)
                            .mapToObj(AmendmentFile.Line::dismissing)
                            .iterator());
        }
        return this;
    }

    /** How the cells of a sheet are taken. */
    public enum Reading {
        EXACT,
        /** What a spreadsheet does by itself to a cell is undone. */
        FROM_SPREADSHEET
    }

    /** @param majors the live ones, oldest first; the sheet may be an export of any of them */
    public Amendments correct(RejectsSheet sheet, List<Dataset> majors, Reading reading) {
        Map<String, Column> columns = columnsOf(sheet, majors);
        Map<Long, NavigableMap<Long, RejectsSheet.Entry>> sent = new TreeMap<>();
        for (RejectsSheet.Entry entry : sheet.rows()) {
            RejectsSheet.Entry twin = sent.computeIfAbsent(
                            places.baseOf(entry.id().batchId()), id -> new TreeMap<>())
                    .put(entry.id().row(), entry);
            if (twin != null) {
                throw refusal(
                        sheet,
                        entry,
                        "is in its row " + twin.number()
                                + " too. Keep one: a reject has one correction, and further rows go in by `assay load`.");
            }
        }
        sent.forEach((base, entries) -> correct(sheet, base, entries, columns, reading));
        return this;
    }

    private void correct(
            RejectsSheet sheet,
            long base,
            NavigableMap<Long, RejectsSheet.Entry> entries,
            Map<String, Column> columns,
            Reading reading) {
        Map<RowId, Rejects.Stored> stored = read(base, entries.keySet());
        Map<Long, List<Rejects.Stored>> versions = stored.values().stream()
                .collect(Collectors.groupingBy(row -> row.id().row()));
        Set<RowId> held = quarantine.apply(base).ranges().stream()
                .flatMap(range -> among(entries.navigableKeySet(), range))
                .collect(Collectors.toSet());
        List<String> available = Layouts.cells(bronze.schema());
        List<AmendmentFile.Line> lines = new ArrayList<>();
        for (RejectsSheet.Entry entry : entries.values()) {
            Rejects.Stored was = stored.get(entry.id());
            if (was == null) {
                throw refusal(sheet, entry, "is not in " + bronze.name() + ". Export the rejects again.");
            }
            if (was.erased()) {
                erased++;
                continue;
            }
            EditedRow now = EditedRow.of(was, entry, columns, available, reading);
            restoredCells += now.restoredCells();
            List<Rejects.Stored> all =
                    Objects.requireNonNull(versions.get(entry.id().row()));
            List<Rejects.Stored> waiting =
                    all.stream().filter(row -> held.contains(row.id())).toList();
            if (!now.isEdited()) {
                requireSameLine(sheet, entry, was);
                unedited++;
            } else if ((waiting.isEmpty() ? all : waiting)
                    .stream().anyMatch(row -> row.cells().equals(now.line().cells()))) {
                repeated++;
            } else if (waiting.isEmpty()) {
                throw refusal(
                        sheet,
                        entry,
                        "is not in quarantine: it is published, or has been corrected or dismissed."
                                + " Take it out of the file. `assay revert` undoes a correction, and `assay load --replaces` mends a published batch.");
            } else {
                lines.add(now.line());
            }
        }
        rows += lines.size();
        if (!lines.isEmpty()) {
            byBase.put(base, lines);
        }
    }

    /** Else the person would believe that an edit of the line's text had been taken. */
    private static void requireSameLine(RejectsSheet sheet, RejectsSheet.Entry entry, Rejects.Stored was) {
        String raw = FormulaGuard.unguard(entry.raw());
        if (was.raw() != null
                && !raw.isEmpty()
                && !raw.strip().equals(was.raw().strip())
                && !SpreadsheetChanges.isLoss(was.raw(), raw)) {
            throw refusal(
                    sheet,
                    entry,
                    "is a malformed line, and only its _raw was edited. Put its values in their columns.");
        }
    }

    private Map<String, Column> columnsOf(RejectsSheet sheet, List<Dataset> majors) {
        Map<String, Column> columns = majors.stream()
                .map(major -> known(sheet, major))
                .max(Comparator.comparingInt(Map::size))
                .orElseThrow();
        for (String name : sheet.columns()) {
            // Not by name if there may be no header, since it could then be somebody's data.
            if (!columns.containsKey(name)) {
                throw refusal(
                        "%s has a column that the contract of %s lacks%s, so edits in it would be lost. Delete it, or give it its exported name."
                                .formatted(
                                        sheet.name(),
                                        bronze.name().name(),
                                        columns.isEmpty() ? "" : ", \"" + name + "\""));
            }
        }
        return columns;
    }

    private static Map<String, Column> known(RejectsSheet sheet, Dataset major) {
        Map<String, Column> columns = new LinkedHashMap<>();
        sheet.columns()
                .forEach(name -> major.columns().stream()
                        .filter(column -> ColumnNames.matchKey(column.name()).equals(ColumnNames.matchKey(name)))
                        .forEach(column -> columns.put(name, column)));
        return columns;
    }

    private Map<RowId, Rejects.Stored> read(long base, Set<Long> numbers) {
        List<Long> batches = places.withAmendments(base);
        return rejects.read(bronze.filesOf(batches), batches, numbers).stream()
                .collect(Collectors.toMap(Rejects.Stored::id, row -> row));
    }

    private static Stream<RowId> among(NavigableSet<Long> numbers, QuarantinedRows.Range range) {
        return numbers.subSet(range.first(), true, range.last(), true).stream()
                .map(row -> new RowId(range.batchId(), row));
    }

    private static AssayException refusal(RejectsSheet sheet, RejectsSheet.Entry entry, String what) {
        return refusal("%s, row %s: row %s of batch %s %s"
                .formatted(
                        sheet.name(),
                        entry.number(),
                        entry.id().row(),
                        entry.id().batchId(),
                        what));
    }

    private static AssayException refusal(String message) {
        return new AssayException(ErrorCode.BAD_REQUEST, message + " Nothing was changed.");
    }
}
