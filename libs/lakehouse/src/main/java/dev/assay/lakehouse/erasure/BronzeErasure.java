package dev.assay.lakehouse.erasure;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.upkeep.Tidied;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.lakehouse.bronze.BronzeRewrite;
import dev.assay.lakehouse.bronze.BronzeTables;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.Eraser;
import dev.assay.lakehouse.engine.Places;
import dev.assay.lakehouse.sealing.CellCipher;
import dev.assay.lakehouse.sealing.KeyIssuer;
import dev.assay.lakehouse.sealing.Sealing;
import dev.assay.lakehouse.tables.Forgetting;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.SealedColumns;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import dev.assay.lakehouse.tables.TableVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * One person's erasure from one bronze table. It comes before their key is destroyed, since it must read their rows.
 *
 * @param keyIds the numbers of the person's keys
 */
public record BronzeErasure(
        Lake lake, Engine engine, KeyIssuer keys, Sealing sealing, List<Long> keyIds, Cancellation cancellation) {

    /** Both by batch. */
    public record Found(Map<Long, Long> own, Map<Long, Long> unattributed) {
        public List<Long> batches() {
            Set<Long> batches = new TreeSet<>(own.keySet());
            batches.addAll(unattributed.keySet());
            return List.copyOf(batches);
        }

        public long ownRows() {
            return own.values().stream().mapToLong(Long::longValue).sum();
        }

        public long unattributedRows() {
            return unattributed.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public TableName table() {
        return TableName.bronze(sealing.dataset());
    }

    /** Adds what these tables have of the person, and of nobody else. */
    public static Identifiers identify(Identifiers known, List<BronzeErasure> tables) {
        Identifiers found = tables.stream().map(table -> table.learn(known)).reduce(known, Identifiers::plus);
        return found.less(tables.stream()
                .flatMap(table -> table.sharedWithOthers(known, found.values()).stream())
                .collect(Collectors.toSet()));
    }

    private Identifiers learn(Identifiers known) {
        return new Identifying(known, sealing, keys.maskSecret())
                .from(current()
                        .filter(any -> !keyIds.isEmpty())
                        .map(files -> eraser().cellsOf(files, sealing, keyIds))
                        .orElse(List.of()));
    }

    private Set<String> sharedWithOthers(Identifiers known, Collection<String> values) {
        return current()
                .map(files -> eraser().sharedWithOthers(files, target(known), values))
                .orElse(Set.of());
    }

    public Found find(Identifiers known) {
        return current().map(files -> find(files, known)).orElse(new Found(Map.of(), Map.of()));
    }

    /** Whether rows have left the table, which may have been this person's and may still be in the tables built from it. */
    public boolean mayHaveLost(Identifiers known) {
        Optional<TableVersion> table = lake.find(table()).filter(BronzeTables::hasLostRows);
        return table.isPresent()
                && ((!keyIds.isEmpty() && !sealing.subjectsOf(known.kind()).isEmpty())
                        || lake.stored(table.get()).files().stream()
                                .filter(files -> SealedColumns.any(files.schema()))
                                .anyMatch(files -> !find(files, known).batches().isEmpty()));
    }

    /**
     * Wipes the person from the rows that were found, and deletes the table's other versions.
     *
     * @param quarantine what it has of a batch
     */
    public Tidied wipe(Identifiers known, Found found, LongFunction<QuarantinedRows> quarantine) {
        // Without a key, no row takes the place of another or is anyone's parent.
        List<QuarantinedRows.Range> rejected = found.batches().stream()
                .filter(any ->
                        sealing.majors().stream().anyMatch(major -> !major.key().isEmpty()))
                .flatMap(batchId -> quarantine.apply(batchId).ranges().stream())
                .toList();
        TableTurns turns = new TableTurns(lake);
        if (!found.batches().isEmpty()) {
            turns.take(table(), cancellation, () -> {
                try (TableDraft draft = lake.draft(table())) {
                    BronzeRewrite rewrite = new BronzeRewrite(engine, draft, found.batches(), cancellation);
                    eraser().stageWiped(
                                    rewrite.files(),
                                    target(known),
                                    rejected,
                                    keysOfOthersToo(known, rewrite.files()),
                                    draft);
                    rewrite.publish(0, rewrite.pinning(sealing.majors()));
                    return draft;
                }
            });
        }
        Forgetting past = turns.take(table(), cancellation, () -> {
            try (TableDraft draft = lake.draft(table())) {
                Forgetting all = Forgetting.allButCurrent(draft);
                draft.publishShape();
                return all;
            }
        });
        return past.finish().plus(Tidied.of(table(), found.ownRows() + found.unattributedRows(), 0));
    }

    /** A personal key that somebody else has had too stays readable, or their older version of it would come back. */
    private Map<String, String> keysOfOthersToo(Identifiers known, PlannedFiles files) {
        List<String> key = SealedColumns.of(files.schema()).stream()
                .map(field -> field.name())
                .filter(sealing::isKey)
                .toList();
        if (key.isEmpty()
                || key.stream().anyMatch(column -> sealing.subjectIn(column).isPresent())) {
            return Map.of();
        }
        return sharedWithOthers(
                        known,
                        eraser().cellsOf(files, sealing, keyIds).stream()
                                .filter(cell -> key.contains(cell.column()))
                                .map(Eraser.Cell::text)
                                .toList())
                .stream()
                .collect(Collectors.toMap(
                        value -> value,
                        value -> new CellCipher()
                                .seal(CellCipher.OF_DATASET, List.of(keys.ofDataset(sealing.dataset())), value)));
    }

    private Found find(PlannedFiles files, Identifiers known) {
        return new Found(
                engine.vault(cancellation).rowsUnder(files, keyIds), eraser().unattributed(files, target(known)));
    }

    private Optional<PlannedFiles> current() {
        return lake.find(table()).map(TableVersion::files).filter(files -> SealedColumns.any(files.schema()));
    }

    private Eraser.Target target(Identifiers known) {
        List<RowId> adopted = new ArrayList<>();
        lake.find(table()).filter(any -> !keyIds.isEmpty()).ifPresent(table -> {
            Places places = Places.of(Optional.of(table));
            if (!places.taken().isEmpty()) {
                adopted.addAll(eraser().corrected(table.files(), places, keyIds));
            }
            sealing.majors().forEach(major -> adopted.addAll(personalTotals(major, table)));
        });
        return new Eraser.Target(sealing, keyIds, adopted, known);
    }

    /** A total would give their number away, and without that number would pass for a row like any other. */
    private List<RowId> personalTotals(Dataset major, TableVersion table) {
        List<Long> batches = major.columns().stream()
                        .anyMatch(column -> column.isPersonal()
                                && Literals.isNumeric(column.type())
                                && column.privacy().subject() == null)
                ? List.copyOf(engine.vault(cancellation)
                        .rowsUnder(table.files(), keyIds)
                        .keySet())
                : List.of();
        return batches.isEmpty() ? List.of() : eraser().totals(major, Engine.BronzeRows.of(table, batches));
    }

    private Eraser eraser() {
        return engine.eraser(cancellation);
    }
}
