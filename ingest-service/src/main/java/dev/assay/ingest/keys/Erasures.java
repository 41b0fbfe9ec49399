package dev.assay.ingest.keys;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.batches.Batch;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Holdings;
import dev.assay.api.privacy.Person;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.ingest.bronze.Appending;
import dev.assay.ingest.landing.BatchLedger;
import dev.assay.ingest.landing.Originals;
import dev.assay.ingest.landing.Uploads;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.Vault;
import dev.assay.lakehouse.sealing.Sealing;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.TableVersion;
import dev.assay.lakehouse.upkeep.FileCheck;
import dev.assay.workflows.api.ErasureActivities;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Bronze's part in an erasure, and the answer to what is held of someone. */
@Singleton
public class Erasures implements ErasureActivities {
    private final Lake lake;
    private final Engine engine;
    private final RegistryClient registry;
    private final KeyStore keys;
    private final Tombstones tombstones;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final Uploads uploads;

    Erasures(
            Lake lake,
            Engine engine,
            RegistryClient registry,
            KeyStore keys,
            Tombstones tombstones,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            Uploads uploads) {
        this.lake = lake;
        this.engine = engine;
        this.registry = registry;
        this.keys = keys;
        this.tombstones = tombstones;
        this.appending = appending;
        this.ledger = ledger;
        this.originals = originals;
        this.uploads = uploads;
    }

    /** The keyed hashes of the id, as each dataset with this kind of subject would spell it. */
    List<String> subjectsOf(Person person) {
        List<String> ids = sealingsOf(person.kind()).stream()
                .flatMap(sealing -> sealing.subjectsOf(person.kind()).stream())
                .flatMap(subject -> subject.idIn(person.id()).stream())
                .toList();
        if (ids.isEmpty()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "That id names nobody: it is blank, or one of the contract's nullValues.");
        }
        return keys.ownersOf(person.kind(), ids).keySet().stream().sorted().toList();
    }

    Holdings holdings(Person person, boolean withRows) {
        List<String> subjects = subjectsOf(person);
        List<Long> own = tombstones.keysOf(subjects);
        Vault vault = engine.vault(new Cancellation());
        List<Holdings.InDataset> datasets = new ArrayList<>();
        for (Sealing sealing : sealingsOf(person.kind())) {
            Optional<PlannedFiles> bronze =
                    lake.find(TableName.bronze(sealing.dataset())).map(TableVersion::files);
            Map<Long, Long> rows =
                    bronze.map(files -> vault.rowsUnder(files, own)).orElse(Map.of());
            Map<Long, Long> unattributed = bronze.map(files -> vault.rowsUnder(
                            files, tombstones.keysOf(List.of(KeyStore.datasetOwner(sealing.dataset())))))
                    .orElse(Map.of());
            List<Long> batches = Stream.concat(rows.keySet().stream(), unattributed.keySet().stream())
                    .distinct()
                    .sorted()
                    .toList();
            datasets.add(new Holdings.InDataset(
                    sealing.dataset(),
                    sum(rows),
                    sum(unattributed),
                    batches,
                    batches.isEmpty() ? List.of() : registry.downstreamOf(TableName.bronze(sealing.dataset())),
                    bronze.filter(files -> withRows && !rows.isEmpty()).stream()
                            .flatMap(files -> vault.export(files, own).stream())
                            .map(row -> Json.read(row, JsonNode.class))
                            .toList()));
        }
        return new Holdings(person.kind(), tombstones.has(subjects), datasets);
    }

    @Override
    public List<Tidied> destroyKeys(EraseRequest request) {
        Cancellation cancellation = ActivityGuard.cancellation();
        List<String> datasets =
                sealingsOf(request.kind()).stream().map(Sealing::dataset).toList();
        Map<String, Tidied> prepared = new HashMap<>();
        datasets.forEach(dataset -> prepared.put(dataset, unlessDamaged(request, dataset, () -> {
            // In full, since the originals that could mend it are about to be destroyed.
            new FileCheck(lake, engine, cancellation).requireWhole(List.of(TableName.bronze(dataset)));
            appending.prepare(dataset, cancellation);
            return Tidied.of(TableName.bronze(dataset), 0, 0);
        })));
        List<Long> destroyed = tombstones.destroy(request.subjects(), datasets);
        uploads.dropUnclaimed();
        return datasets.stream()
                .map(dataset -> Optional.ofNullable(prepared.get(dataset))
                        .filter(table -> table.failure() != null)
                        .orElseGet(() -> unlessDamaged(
                                request, dataset, () -> destroyOriginals(dataset, destroyed, cancellation))))
                .filter(found -> !found.changesNothing())
                .toList();
    }

    @Override
    public List<String> datasetsPutOff(EraseRequest request) {
        List<String> known =
                registry.datasets().stream().map(DatasetEntry::name).toList();
        return tombstones.putOff(request.subjects()).stream()
                .filter(known::contains)
                .toList();
    }

    /** A damaged table fails alone. It keeps its originals, which it is restored from. */
    private Tidied unlessDamaged(EraseRequest request, String dataset, Supplier<Tidied> work) {
        TableName table = TableName.bronze(dataset);
        try {
            return new FileCheck(lake, engine, ActivityGuard.cancellation()).diagnosing(() -> List.of(table), work);
        } catch (AssayException e) {
            if (e.code() != ErrorCode.TABLE_DAMAGED) {
                throw e;
            }
            tombstones.putOff(request.subjects(), dataset);
            return Tidied.failed(table, e);
        }
    }

    @Override
    public void finishErasure(EraseRequest request) {
        tombstones.finish(request.subjects());
    }

    /** A batch that lands later meets the tombstone. One that has landed goes to bronze first, to show whom it holds. */
    private Tidied destroyOriginals(String dataset, List<Long> keyIds, Cancellation cancellation) {
        List<Batch> holding = new ArrayList<>();
        for (Batch batch : ledger.notInBronze(dataset)) {
            try {
                appending.append(batch, cancellation);
            } catch (AssayException e) {
                if (e.code().fault() != Fault.CALL || e.code() == ErrorCode.SETTING_INVALID) {
                    throw e;
                }
                // Nobody can say who is in a file that cannot be read.
                holding.add(batch);
            }
        }
        TableName table = TableName.bronze(dataset);
        Map<Long, Long> rows =
                engine.vault(cancellation).rowsUnder(lake.get(table).files(), keyIds);
        rows.keySet().forEach(id -> holding.add(ledger.get(dataset, id)));
        return Tidied.of(
                table, sum(rows), holding.stream().mapToLong(originals::destroy).sum());
    }

    private List<Sealing> sealingsOf(String kind) {
        List<Sealing> all = registry.datasets().stream()
                .map(entry -> Sealing.of(registry.everyMajor(entry)))
                .toList();
        List<Sealing> found = all.stream()
                .filter(sealing -> !sealing.subjectsOf(kind).isEmpty())
                .toList();
        if (found.isEmpty()) {
            List<String> kinds = all.stream()
                    .flatMap(sealing -> sealing.subjects().stream())
                    .map(Sealing.Subject::kind)
                    .distinct()
                    .sorted()
                    .toList();
            throw new AssayException(
                    ErrorCode.NOT_FOUND,
                    "No contract has a column with that kind of subject, so nothing was erased. "
                            + (kinds.isEmpty()
                                    ? "Mark the person's id, as in `subject: customer`, and apply."
                                    : "The kinds are " + String.join(", ", kinds) + "."));
        }
        return found;
    }

    private static long sum(Map<Long, Long> rowsByBatch) {
        return rowsByBatch.values().stream().mapToLong(Long::longValue).sum();
    }
}
