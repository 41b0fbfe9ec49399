package dev.assay.ingest.app.privacy;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.ingest.app.bronze.Appending;
import dev.assay.ingest.app.bronze.Sealings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.OpenBatches;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.erasure.BronzeErasure;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.maintenance.FileCheck;
import dev.assay.maintenance.PersonSearch;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.ErasureActivities;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Bronze's part in an erasure. Each step can be repeated, whatever an earlier attempt has done of it. */
@Singleton
public class Erasures implements ErasureActivities {
    private final Lake lake;
    private final Engine engine;
    private final Sealings sealings;
    private final KeyStore keys;
    private final Tombstones tombstones;
    private final KnownIdentifiers identifiers;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final Uploads uploads;
    private final OpenBatches open;
    private final ApiClient services;

    Erasures(
            Lake lake,
            Engine engine,
            Sealings sealings,
            KeyStore keys,
            Tombstones tombstones,
            KnownIdentifiers identifiers,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            Uploads uploads,
            OpenBatches open,
            ApiClient services) {
        this.lake = lake;
        this.engine = engine;
        this.sealings = sealings;
        this.keys = keys;
        this.tombstones = tombstones;
        this.identifiers = identifiers;
        this.appending = appending;
        this.ledger = ledger;
        this.originals = originals;
        this.uploads = uploads;
        this.open = open;
        this.services = services;
    }

    @Override
    public List<Tidied> destroyKeys(EraseRequest request) {
        Cancellation cancellation = ActivityGuard.cancellation();
        List<Sealing> datasets = sealings.ofPersonalDatasets();
        Map<String, Tidied> reports = new TreeMap<>();
        inEach(request, datasets, reports, sealing -> {
            TableName table = TableName.bronze(sealing.dataset());
            // In full, since the originals that could mend it are about to be destroyed.
            new FileCheck(lake, engine, cancellation).requireWhole(List.of(table));
            appending.prepare(sealing.dataset(), cancellation);
            appendAcknowledged(sealing.dataset(), cancellation);
            return Tidied.of(table, 0, 0);
        });

        List<Long> own = tombstones.keysOf(request.subjects());
        Map<String, BronzeErasure> tables = new LinkedHashMap<>();
        whole(datasets, reports)
                .forEach(sealing -> tables.put(
                        sealing.dataset(), new BronzeErasure(lake, engine, keys, sealing, own, cancellation)));
        Identifiers known =
                identifiers.add(request, BronzeErasure.identify(identifiers.of(request), List.copyOf(tables.values())));
        inEach(
                request,
                datasets,
                reports,
                sealing -> wipe(request, known, Objects.requireNonNull(tables.get(sealing.dataset()))));

        tombstones.destroy(request);
        uploads.dropUnclaimed();
        inEach(request, datasets, reports, sealing -> destroyOtherOriginals(request, known, sealing, cancellation));
        return reports.values().stream()
                .filter(table -> !table.changesNothing())
                .toList();
    }

    @Override
    public List<String> datasetsToClear(EraseRequest request) {
        List<String> registered =
                sealings.ofPersonalDatasets().stream().map(Sealing::dataset).toList();
        return tombstones.datasets(request.subjects()).stream()
                .filter(registered::contains)
                .toList();
    }

    @Override
    public List<Tidied> searchBronze(EraseRequest request) {
        Cancellation cancellation = ActivityGuard.cancellation();
        Identifiers known = identifiers.of(request);
        PersonSearch search = new PersonSearch(lake, engine, known, cancellation);
        List<Long> own = tombstones.keysOf(request.subjects());
        List<Sealing> datasets = sealings.ofPersonalDatasets();
        List<Tidied> found = new ArrayList<>();
        datasets.forEach(sealing -> found.add(search.in(TableName.bronze(sealing.dataset()), sealing)));
        Map<String, Tidied> inOriginals = new TreeMap<>();
        inEach(request, datasets, inOriginals, sealing -> {
            TableName table = TableName.bronze(sealing.dataset());
            long files = batchesNaming(table, own, cancellation).stream()
                    .mapToLong(id -> originals.kept(ledger.get(sealing.dataset(), id)))
                    .sum();
            return files > 0 ? Tidied.stillHolding(table, files, "original files") : Tidied.of(table, 0, 0);
        });
        found.addAll(inOriginals.values());
        tombstones.datasets(request.subjects()).stream()
                .filter(any -> !known.shared().isEmpty())
                .findFirst()
                .ifPresent(dataset -> found.add(
                        Tidied.sharing(TableName.bronze(dataset), known.shared().size())));
        return found.stream().filter(table -> !table.changesNothing()).toList();
    }

    @Override
    public void finishErasure(EraseRequest request) {
        identifiers.forget(request);
        tombstones.finish(request.subjects());
    }

    private Tidied wipe(EraseRequest request, Identifiers known, BronzeErasure table) {
        String dataset = table.sealing().dataset();
        BronzeErasure.Found found = table.find(known);
        Tidied report = Tidied.of(table.table(), 0, 0);
        if (!found.batches().isEmpty()
                || table.mayHaveLost(known)
                || tombstones.datasets(request.subjects()).contains(dataset)) {
            report = beforeRewriting(request, table, found.batches())
                    .plus(table.wipe(known, found, batchId -> quarantined(dataset, batchId)));
        }
        List<Long> mentioning = Acceptance.covers(request.accept(), Check.REPLACE_MENTIONS)
                ? table.batchesMentioning(known)
                : List.of();
        return mentioning.isEmpty()
                ? report
                : report.plus(beforeRewriting(request, table, mentioning))
                        .plus(table.replaceMentions(known, mentioning));
    }

    /** Where the person was goes on record first, and the originals go while bronze still shows which. */
    private Tidied beforeRewriting(EraseRequest request, BronzeErasure table, List<Long> batches) {
        String dataset = table.sealing().dataset();
        tombstones.noteDataset(request.subjects(), dataset);
        appending.settleLedger(dataset);
        return Tidied.of(table.table(), 0, destroyOriginals(dataset, batches));
    }

    /** A batch that lands later meets the tombstone. One that has landed meanwhile goes to bronze, to show whom it holds. */
    private Tidied destroyOtherOriginals(
            EraseRequest request, Identifiers known, Sealing sealing, Cancellation cancellation) {
        TableName table = TableName.bronze(sealing.dataset());
        List<Long> own = tombstones.keysOf(request.subjects());
        boolean hasKind = !sealing.subjectsOf(request.kind()).isEmpty();
        Mentions mentions = new Mentions(Stream.concat(
                        known.identifying().stream(),
                        known.ids().stream().filter(id -> hasKind && !(own.isEmpty() && Identifiers.isShortNumber(id))))
                .toList());
        long gone = appendAcknowledged(sealing.dataset(), cancellation).stream()
                .filter(unreadable -> originals.mention(unreadable, mentions, hasKind && !own.isEmpty()))
                .mapToLong(originals::destroy)
                .sum();
        Set<Long> late = batchesNaming(table, own, cancellation);
        if (!late.isEmpty()) {
            tombstones.noteDataset(request.subjects(), sealing.dataset());
        }
        return Tidied.of(table, 0, gone + destroyOriginals(sealing.dataset(), late));
    }

    /** Events that wait in an open batch too. Gives the batches that cannot be read. */
    private List<Batch> appendAcknowledged(String dataset, Cancellation cancellation) {
        open.landAll(dataset);
        return appending.appendLanded(dataset, cancellation);
    }

    private Set<Long> batchesNaming(TableName table, List<Long> keyIds, Cancellation cancellation) {
        return lake.find(table)
                .map(found -> engine.vault(cancellation)
                        .rowsUnder(found.files(), keyIds)
                        .keySet())
                .orElse(Set.of());
    }

    private long destroyOriginals(String dataset, Collection<Long> batchIds) {
        return batchIds.stream()
                .mapToLong(id -> originals.destroy(ledger.get(dataset, id)))
                .sum();
    }

    private QuarantinedRows quarantined(String dataset, long batchId) {
        try {
            return services.silver().rejects(dataset, batchId);
        } catch (AssayException e) {
            // The erasure builds a damaged quarantine anew, and must not wait for it.
            if (e.code() == ErrorCode.TABLE_DAMAGED) {
                return new QuarantinedRows(List.of());
            }
            throw e;
        }
    }

    /** A damaged table fails alone, and has no part in later steps. It keeps its originals, which it is restored from. */
    private void inEach(
            EraseRequest request, List<Sealing> datasets, Map<String, Tidied> reports, Function<Sealing, Tidied> step) {
        FileCheck files = new FileCheck(lake, engine, ActivityGuard.cancellation());
        for (Sealing sealing : whole(datasets, reports).toList()) {
            TableName table = TableName.bronze(sealing.dataset());
            Tidied report;
            try {
                report = files.diagnosing(() -> List.of(table), () -> step.apply(sealing));
            } catch (AssayException e) {
                if (e.code() != ErrorCode.TABLE_DAMAGED) {
                    throw e;
                }
                tombstones.noteDataset(request.subjects(), sealing.dataset());
                report = Tidied.failed(table, e);
            }
            reports.merge(sealing.dataset(), report, Tidied::plus);
        }
    }

    private static Stream<Sealing> whole(List<Sealing> datasets, Map<String, Tidied> reports) {
        return datasets.stream()
                .filter(sealing -> Optional.ofNullable(reports.get(sealing.dataset()))
                        .map(Tidied::failure)
                        .isEmpty());
    }
}
