package dev.assay.ingest.erasure;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.Identifiers;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Eraser;
import dev.assay.engine.Losses;
import dev.assay.engine.Places;
import dev.assay.ingest.bronze.BronzeRewrite;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One person's erasure from one bronze table. It comes before their key is destroyed, since it must read their rows. */
public final class BronzeErasure {
    private final Lake lake;
    private final Engine engine;
    private final KeyIssuer keys;
    private final Sealing sealing;
    private final List<Long> keyIds;
    private final Cancellation cancellation;
    /** Each step needs them, and finding them opens every id. */
    private final Map<StraySearch, List<Long>> strays = new HashMap<>();

    private record StraySearch(List<String> files, List<String> identifying) {}

    /** @param keyIds the numbers of the person's keys */
    public BronzeErasure(
            Lake lake, Engine engine, KeyIssuer keys, Sealing sealing, List<Long> keyIds, Cancellation cancellation) {
        this.lake = lake;
        this.engine = engine;
        this.keys = keys;
        this.sealing = sealing;
        this.keyIds = keyIds;
        this.cancellation = cancellation;
    }

    public record Found(List<Eraser.InBatch> inBatches) {
        public List<Long> batches() {
            return inBatches.stream().map(Eraser.InBatch::batchId).toList();
        }

        public long ownRows() {
            return inBatches.stream().mapToLong(Eraser.InBatch::own).sum();
        }

        public long unattributedRows() {
            return inBatches.stream().mapToLong(Eraser.InBatch::unattributed).sum();
        }
    }

    public Sealing sealing() {
        return sealing;
    }

    public TableName table() {
        return TableName.bronze(sealing.dataset());
    }

    /** Adds what these tables have of the person, and of nobody else. */
    public static Identifiers identify(Identifiers known, List<BronzeErasure> tables) {
        Identifiers found = tables.stream().map(table -> table.learn(known)).reduce(known, Identifiers::plus);
        return found.less(tables.stream()
                .flatMap(table -> table.sharedWithOthers(found, found.values()).stream())
                .collect(Collectors.toSet()));
    }

    /** Earlier versions still have the rows that expired lately. */
    private Identifiers learn(Identifiers known) {
        List<PlannedFiles> versions = lake.find(table()).stream()
                .filter(any -> !keyIds.isEmpty())
                .flatMap(table ->
                        Losses.hasLostRows(table) ? lake.stored(table).files().stream() : Stream.of(table.files()))
                .filter(files -> SealedColumns.any(files.schema()))
                .toList();
        return new Identifying(known, sealing, keys.maskSecret())
                .from(
                        versions.stream()
                                .flatMap(files -> eraser().cellsOf(files, sealing, keyIds).stream())
                                .toList(),
                        mayHaveLostTheirs(known));
    }

    private boolean mayHaveLostTheirs(Identifiers known) {
        return !keyIds.isEmpty()
                && !sealing.subjectsOf(known.kind()).isEmpty()
                && lake.find(table()).filter(Losses::hasLostRows).isPresent();
    }

    /** Not a file's totals, which are other people's too. */
    public List<String> export(Identifiers known) {
        return current()
                .map(files ->
                        eraser().export(files, new Eraser.Target(sealing, keyIds, List.of(), strayKeys(known), known)))
                .orElse(List.of());
    }

    /** The batches in which other people's rows have one of the person's identifying values. */
    public List<Long> batchesMentioning(Identifiers known) {
        return current().map(files -> eraser().batchesMentioning(files, known)).orElse(List.of());
    }

    /** It deletes the table's other versions too. */
    public Tidied replaceMentions(Identifiers known, List<Long> batches) {
        rewrite(batches, (files, transaction) -> eraser().stageWithoutMentions(files, known, transaction));
        return forgetThePast();
    }

    private Set<String> sharedWithOthers(Identifiers known, Collection<String> values) {
        return current()
                .map(files -> eraser().sharedWithOthers(files, target(known), values))
                .orElse(Set.of());
    }

    public Found find(Identifiers known) {
        return current().map(files -> find(files, known)).orElse(new Found(List.of()));
    }

    /** Whether rows have left the table, which may have been this person's and may still be in the tables built from it. */
    public boolean mayHaveLost(Identifiers known) {
        Optional<TableVersion> table = lake.find(table()).filter(Losses::hasLostRows);
        return table.isPresent()
                && (mayHaveLostTheirs(known)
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
        rewrite(
                found.batches(),
                (files, transaction) -> eraser().stageWiped(
                                files, target(known), rejected, keysOfOthersToo(known, files), transaction));
        return forgetThePast().plus(Tidied.of(table(), found.ownRows() + found.unattributedRows(), 0));
    }

    private Tidied forgetThePast() {
        ExpireSnapshots past = new TableLocks(lake).withLock(table(), cancellation, () -> {
            try (TableTransaction transaction = lake.begin(table())) {
                ExpireSnapshots all = ExpireSnapshots.allButCurrent(transaction);
                transaction.publishShape();
                return all;
            }
        });
        return past.finish();
    }

    private void rewrite(List<Long> batches, BiConsumer<PlannedFiles, TableTransaction> stage) {
        if (batches.isEmpty()) {
            return;
        }
        new TableLocks(lake).withLock(table(), cancellation, () -> {
            try (TableTransaction transaction = lake.begin(table())) {
                BronzeRewrite rewrite = new BronzeRewrite(engine, transaction, batches, cancellation);
                stage.accept(rewrite.files(), transaction);
                rewrite.publish(0, rewrite.pinning(sealing.majors()).thinning(List.of()));
                return transaction;
            }
        });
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
        return new Found(eraser().find(files, target(known)));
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
        return new Eraser.Target(sealing, keyIds, adopted, strayKeys(known), known);
    }

    private List<Long> strayKeys(Identifiers known) {
        return current()
                .filter(any -> !known.identifying().isEmpty())
                .map(files -> strays.computeIfAbsent(
                        new StraySearch(files.data(), known.identifying()),
                        any -> eraser().strayKeys(files, sealing, known)))
                .orElse(List.of());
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
