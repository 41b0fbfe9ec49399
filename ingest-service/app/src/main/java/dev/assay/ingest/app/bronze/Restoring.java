package dev.assay.ingest.app.bronze;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.bronze.BronzeRestore;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.ingest.bronze.BronzeTables.Landed;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Restores a damaged bronze table from the landed files. */
@Singleton
public class Restoring {
    private final Lake lake;
    private final Engine engine;
    private final Path scratch;
    private final KeyStore keys;
    private final Appending appending;
    private final Sealings sealings;
    private final BatchLedger ledger;
    private final Originals originals;
    private final RegistryClient registry;

    Restoring(
            Lake lake,
            Engine engine,
            EngineSettings settings,
            KeyStore keys,
            Appending appending,
            Sealings sealings,
            BatchLedger ledger,
            Originals originals,
            RegistryClient registry) {
        this.lake = lake;
        this.engine = engine;
        this.scratch = settings.scratch();
        this.keys = keys;
        this.appending = appending;
        this.sealings = sealings;
        this.ledger = ledger;
        this.originals = originals;
        this.registry = registry;
    }

    Tidied restore(String dataset, @Nullable Acceptance accept, Cancellation cancellation) {
        DatasetEntry entry = registry.dataset(dataset);
        Tidied restored = new BronzeRestore(lake, engine, scratch, keys, cancellation)
                .run(sealings.of(entry), new Landings(entry), accept);
        if (!restored.changesNothing()) {
            // The damage may have kept it from being sealed, or an erased person's originals from being destroyed.
            appending.prepare(dataset, cancellation);
        }
        return restored;
    }

    private final class Landings implements BronzeRestore.Archive {
        private final DatasetEntry entry;

        Landings(DatasetEntry entry) {
            this.entry = entry;
        }

        /** The ledger may have yet to hear of the last, whose snapshot then describes it. */
        @Override
        public List<BronzeBatch> batches() {
            return ledger.all(entry.name())
                    .flatMap(batch -> Optional.ofNullable(batch.bronze())
                            .or(() -> appending.bronze().find(TableName.bronze(entry.name()), batch.batchId()))
                            .stream())
                    .sorted(Comparator.comparingLong(BronzeBatch::batchId))
                    .toList();
        }

        @Override
        public Optional<BronzeBatch> read(BronzeBatch stored, BiFunction<Dataset, Landed, BronzeBatch> reader) {
            Batch batch = ledger.get(entry.name(), stored.batchId());
            if (originals.kept(batch) < batch.files().size()) {
                return Optional.empty();
            }
            Path opened = scratch.resolve("opened-" + UUID.randomUUID());
            try {
                List<BronzeTables.Original> files = new ArrayList<>();
                batch.files().forEach(file -> intact(file, opened).ifPresent(files::add));
                return contractThatRead(stored)
                        .filter(any -> files.size() == batch.files().size())
                        .map(dataset -> reader.apply(
                                dataset,
                                new Landed(
                                        batch.batchId(),
                                        batch.idempotencyKey(),
                                        batch.landedAt(),
                                        files,
                                        batch.feed(),
                                        stored.substitution())));
            } finally {
                Folders.deleteTree(opened);
            }
        }

        /** Of the versions with the same settings, the newest of the batch's time, since its names help to find a header. */
        private Optional<Dataset> contractThatRead(BronzeBatch batch) {
            List<ContractVersion> versions = registry.versions(entry.contract());
            return Stream.concat(
                            versions.stream()
                                    .filter(version -> !version.publishedAt().isAfter(batch.ingestedAt()))
                                    .sorted(Comparator.comparing(ContractVersion::publishedAt)
                                            .reversed()),
                            versions.stream())
                    .flatMap(version -> RegistryClient.read(version).dataset(entry.name()).stream())
                    .filter(dataset -> dataset.readFingerprint().equals(batch.readWith()))
                    .findFirst();
        }
    }

    private Optional<BronzeTables.Original> intact(Batch.Original file, Path copies) {
        MessageDigest digest = Sha256.newDigest();
        try {
            Path path = originals.readable(file, copies);
            try (InputStream in = new DigestInputStream(Files.newInputStream(path), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            return Optional.of(new BronzeTables.Original(file.name(), path))
                    .filter(any -> Sha256.hex(digest).equals(file.sha256()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (AssayException e) {
            // The second is a sealed one that does not open.
            if (e.code() != ErrorCode.NOT_FOUND && e.code() != ErrorCode.INTERNAL) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
