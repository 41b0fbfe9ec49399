package dev.assay.ingest.app.landing;

import static dev.assay.storage.LocalFileIO.pathOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.Upload;
import dev.assay.core.Zone;
import dev.assay.engine.EngineSettings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.keys.TestKeys;
import dev.assay.kit.FakeServices;
import dev.assay.kit.TestClock;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.config.TestConfig;
import dev.assay.kit.registry.FakeRegistry;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/**
 * Landing as the service wires it, on a lake in a folder. {@code orders} is appended to, {@code shelves} takes
 * snapshots, and {@code guests} has personal data.
 */
public final class TestLanding implements AutoCloseable {
    static final int LARGEST_UPLOAD = 4 << 20;

    public final TestClock clock = new TestClock();
    public final Landing landing;
    public final BatchLedger ledger;
    public final Originals originals;
    public final KeyStore keys;
    public final FakeRegistry registry;
    public final FakeServices services = new FakeServices();
    final ServiceConfig config = TestConfig.of(Map.of("ASSAY_MAX_UPLOAD", Integer.toString(LARGEST_UPLOAD)));
    public final Uploads uploads;
    public final Admission admission;
    public final OpenBatches open;
    public final RenamedLedgers renames;
    public final DeliveryLanding deliveries;
    private final Storage storage;
    private final Path scratch;

    public TestLanding(Jdbi jdbi, Path folder) {
        registry = new FakeRegistry(services);
        registry.declare("orders", "loadMode: append", "name: id, logicalType: string");
        registry.declare("shelves", "loadMode: snapshot", "name: id, logicalType: string, primaryKey: true");
        registry.declare(
                "guests", "loadMode: append", "name: id, logicalType: string, customProperties: {subject: guest}");
        scratch = folder.resolve("scratch");
        storage = new FolderStorage(folder.resolve("lake"));
        keys = TestKeys.open(jdbi, folder.resolve("master-key"));
        LandingFolder files = new LandingFolder(storage, keys);
        uploads = new Uploads(jdbi, clock, storage, files, config, keys);
        originals = new Originals(files, storage, keys, jdbi, new EngineSettings(scratch, "256MB"));
        landing = new Landing(jdbi, clock, uploads, files, registry.client(), originals);
        ledger = new BatchLedger(jdbi);
        renames = new RenamedLedgers(jdbi);
        admission = new Admission(services.client(), config);
        open = new OpenBatches(jdbi, clock, keys, uploads, files, landing, admission);
        deliveries = new DeliveryLanding(jdbi, clock, uploads, landing, registry.client());
    }

    public Upload upload(String name, String content) {
        return upload(name, false, content);
    }

    Upload upload(String name, boolean personal, String content) {
        return uploads.receive(name, personal, new ByteArrayInputStream(content.getBytes(UTF_8)));
    }

    static LoadRequest request(String dataset, Upload... files) {
        return new LoadRequest(
                dataset, null, Stream.of(files).map(Upload::uploadId).toList(), false);
    }

    public long land(String dataset, Upload... files) {
        return landing.land(request(dataset, files), null, Feed.UPLOAD);
    }

    /** Oldest first. */
    public List<Long> batchIds(String dataset) {
        return ledger.list(dataset, Long.MAX_VALUE, 100).stream()
                .map(Batch::batchId)
                .sorted()
                .toList();
    }

    /** The batch's originals, as bronze would read them. */
    public List<String> contents(String dataset, long batchId) {
        return ledger.get(dataset, batchId).files().stream()
                .map(file -> read(originals.readable(file, scratch)))
                .toList();
    }

    /** The bytes of each stored file as text, by its path within the landing zone. */
    public Map<String, String> stored() {
        String root = storage.root(Zone.LANDING);
        return storage.list(root).stream()
                .collect(Collectors.toMap(
                        file -> file.location().substring(root.length() + 1), file -> read(pathOf(file.location()))));
    }

    Path locate(String path) {
        return pathOf(storage.root(Zone.LANDING) + "/" + path);
    }

    static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        services.close();
    }
}
