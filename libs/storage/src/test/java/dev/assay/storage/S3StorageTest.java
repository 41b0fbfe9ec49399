package dev.assay.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.stack.PortBlock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class S3StorageTest extends StorageSuite {
    private static final String KILOBYTE = "x".repeat(1024);

    @Override
    Storage open() {
        return openWith("ASSAY_S3_CACHE_SIZE", "3KB");
    }

    private S3Storage openWith(String name, String value) {
        Map<String, String> variables = Seaweed.shared().asAdmin();
        variables.put(name, value);
        return Seaweed.open(variables, temporary.resolve("cache"));
    }

    private List<String> kilobytes(int count) {
        return IntStream.range(0, count).mapToObj(i -> put("f" + i, KILOBYTE)).toList();
    }

    private void use(List<String> locations) {
        try (LocalFiles job = storage.localFiles()) {
            job.fetch(locations, new Cancellation());
        }
    }

    private long bytesOnDisk() {
        return new FolderStorage(temporary)
                .list(temporary.resolve("cache").toString()).stream()
                        .mapToLong(StoredFile::bytes)
                        .sum();
    }

    @Test
    void theCacheDropsWhatWasUsedLongestAgo() {
        List<String> files = kilobytes(4);
        Stream.of(0, 1, 2, 0, 3).forEach(i -> use(List.of(files.get(i))));

        assertThat(storage.idleCopies()).containsExactlyInAnyOrder(files.get(0), files.get(2), files.get(3));
        assertThat(bytesOnDisk()).isEqualTo(3 * 1024);
    }

    @Test
    void aJobKeepsItsFilesBeyondTheLimitAndNoLonger() {
        List<String> files = kilobytes(8);
        try (LocalFiles job = storage.localFiles()) {
            List<String> paths = job.fetch(files.subList(0, 5), new Cancellation());
            use(files);
            storage.dropCopies(files);

            assertThat(paths)
                    .hasSize(5)
                    .allSatisfy(path -> assertThat(Path.of(path)).hasContent(KILOBYTE));
            assertThat(bytesOnDisk()).isEqualTo(5 * 1024);
        }
        assertThat(bytesOnDisk()).isEqualTo(3 * 1024);
    }

    @Test
    void manyJobsAtOnceEachReadTheRightBytes() {
        List<String> files =
                IntStream.range(0, 10).mapToObj(i -> put("f" + i, i + KILOBYTE)).toList();
        IntStream.range(0, 60).parallel().forEach(seed -> {
            List<Integer> wanted = new Random(seed).ints(3, 0, 10).boxed().toList();
            try (LocalFiles job = storage.localFiles()) {
                List<String> paths = job.fetch(wanted.stream().map(files::get).toList(), new Cancellation());
                IntStream.range(0, 3)
                        .forEach(i -> assertThat(Path.of(paths.get(i))).hasContent(wanted.get(i) + KILOBYTE));
            }
        });
        assertThat(bytesOnDisk()).isLessThanOrEqualTo(3 * 1024);
    }

    @Test
    void aFileThatIsGoneIsNotRememberedAsEmpty() {
        assertFails(() -> use(List.of(folder + "/late")), ErrorCode.INTERRUPTED, "is gone");
        assertThat(storage.idleCopies()).isEmpty();
        use(List.of(put("late", KILOBYTE)));
        assertThat(bytesOnDisk()).isEqualTo(1024);
    }

    @Test
    void aDeadProcesssCopiesGoWithTheNextStartAndALiveOnesStay() throws IOException {
        use(kilobytes(1));
        Path dead = Folders.create(temporary.resolve("cache/lake-cache-1"));
        Files.writeString(dead.resolve("in-use"), "");
        Files.writeString(dead.resolve("copy"), "someone's row");

        open().close();

        assertThat(dead).doesNotExist();
        assertThat(bytesOnDisk()).isEqualTo(1024);
    }

    @Test
    void aFileOfSeveralPartsComesBackWhole() throws IOException {
        byte[] bytes = new byte[70 << 20];
        new Random(1).nextBytes(bytes);
        Path sent = Files.write(temporary.resolve("large"), bytes);
        storage.write(folder + "/large", file -> Files.copy(sent, file));
        storage.copy(folder + "/large", folder + "/copy");
        assertThat(Files.mismatch(storage.readable(folder + "/copy", temporary), sent))
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource(names = {"INGEST", "SILVER", "GOLD", "QUERY"})
    void aServicesCredentialsReachItsOwnZonesAndNoOthers(Service service) {
        try (Storage own = Seaweed.open(Seaweed.shared().as(service), temporary)) {
            for (Zone zone : Zone.values()) {
                String parent = storage.root(zone) + "/" + service;
                storage.write(parent + "/given", file -> Files.writeString(file, "rows"));
                if (Zone.readBy(service).contains(zone)) {
                    assertThat(own.readable(parent + "/given", temporary)).hasContent("rows");
                } else {
                    assertRefused(() -> own.readable(parent + "/given", temporary));
                    assertRefused(() -> own.list(parent));
                }
                if (Zone.writtenBy(service).contains(zone)) {
                    own.delete(List.of(parent + "/given"));
                } else {
                    assertRefused(() -> own.write(parent + "/made", file -> Files.writeString(file, "rows")));
                    assertRefused(() -> own.delete(List.of(parent + "/given")));
                }
                assertThat(storage.list(parent)).hasSize(Zone.writtenBy(service).contains(zone) ? 0 : 1);
            }
        }
    }

    @Test
    void goldsCredentialsCannotReadBronze() {
        String rows = put("orders.parquet", "rows");
        try (Storage gold = Seaweed.open(Seaweed.shared().as(Service.GOLD), temporary)) {
            assertFails(
                    () -> gold.io().newInputFile(rows).newStream().read(),
                    ErrorCode.STORAGE_REFUSED,
                    "assay-dev-us-east-1-bronze (AccessDenied)");
        }
    }

    @Test
    void aWrongSecretAMissingBucketAndAStoppedServerAreToldApart() {
        String nobody = "http://127.0.0.1:" + PortBlock.findFree().first();
        try (S3Storage wrong = openWith("ASSAY_S3_SECRET_KEY", "wrong");
                S3Storage missing = openWith("ASSAY_S3_GOLD_BUCKET", "not-made");
                S3Storage stopped = openWith("ASSAY_S3_ENDPOINT", nobody)) {
            assertFails(wrong::verified, ErrorCode.STORAGE_REFUSED, "SignatureDoesNotMatch");
            assertFails(missing::verified, ErrorCode.STORAGE_REFUSED, "has no bucket not-made for gold");
            assertFails(stopped::verified, ErrorCode.STORAGE_UNREACHABLE, nobody + " is out of reach");
        }
    }

    @ParameterizedTest
    @CsvSource({"500, true", "503, true", "501, false"})
    void aServerThatAsksToBeTriedLaterIsAnOutage(int status, boolean outage) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        try (S3Storage ailing = openWith(
                "ASSAY_S3_ENDPOINT", "http://127.0.0.1:" + server.getAddress().getPort())) {
            assertThat(isOutage(catchThrowable(ailing::verified))).isEqualTo(outage);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aCopyThatCannotBeWrittenHereIsNoOutageOfS3() {
        String rows = put("unwritable.parquet", "rows");
        try (S3Storage s3 = Seaweed.open(Seaweed.shared().asAdmin(), temporary)) {
            assertThat(isOutage(catchThrowable(() -> s3.download(rows, temporary.resolve("gone/copy")))))
                    .isFalse();
        }
    }

    private static boolean isOutage(Throwable failure) {
        assertThat(failure).isNotNull();
        return failure instanceof AssayException known && known.code().isOutage();
    }

    private static void assertRefused(ThrowingCallable call) {
        assertFails(call, ErrorCode.STORAGE_REFUSED, "AccessDenied");
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code, String message) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
