package dev.assay.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.core.AssayException;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.stack.CondaEnvironment;
import dev.assay.stack.PortBlock;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/** A real S3 server on loopback, with the default buckets, an administrator, and an identity for each service. */
public final class Seaweed implements AutoCloseable {
    private static final Path ROOT = Path.of(System.getProperty("assay.root"));
    private static final String ADMIN = "admin";
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private static Seaweed shared;

    private final String secret = UUID.randomUUID().toString();
    private final int firstPort = PortBlock.findFree().first();
    private final Path folder;
    private final ProcessBuilder command;
    private volatile Process process;

    private record Identity(String name, List<Credential> credentials, List<String> actions) {}

    private record Credential(String accessKey, String secretKey) {}

    private record Identities(List<Identity> identities) {}

    /** One for the JVM. Without conda-forge the test skips, except in CI. */
    public static synchronized Seaweed shared() {
        if (shared == null) {
            shared = new Seaweed();
        }
        return shared;
    }

    public Seaweed() {
        Optional<CondaEnvironment> environment = CondaEnvironment.install(
                ROOT.resolve("libs/storage/seaweedfs.yml"),
                ROOT.resolve("e2e/target/programs"),
                System.getenv(),
                line -> {});
        String missing = "SeaweedFS comes from conda-forge, and there is no micromamba, mamba or conda";
        assumeTrue(environment.isPresent() || System.getenv("CI") != null, missing);
        assertThat(environment).as(missing).isPresent();
        try {
            folder = Files.createTempDirectory("seaweed");
            Files.writeString(folder.resolve("identities.json"), Json.write(identities()));
            command = new ProcessBuilder(command(environment.get().program("weed")))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile());
            command.environment().clear();
            command.environment().put("HOME", folder.toString());
            command.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
            process = command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        createBuckets();
    }

    /** With SIGKILL. Its files stay, for {@link #restart}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** It serves some time after this returns. */
    public void restart() throws IOException {
        process = command.start();
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + firstPort);
    }

    /** The variables of a process that may do anything. */
    public Map<String, String> asAdmin() {
        return as(ADMIN);
    }

    /** The variables of a process with a service's identity. */
    public Map<String, String> as(Service service) {
        return as(service.moduleName());
    }

    /** What {@code assay up} needs to give each service its identity. */
    public Map<String, String> stackSettings() {
        Map<String, String> settings =
                new HashMap<>(Map.of(S3Settings.ENDPOINT, endpoint().toString()));
        users().forEach(service -> {
            settings.put("ASSAY_S3_" + service.name() + "_SERVICE_ACCESS_KEY", service.moduleName());
            settings.put("ASSAY_S3_" + service.name() + "_SERVICE_SECRET_KEY", secretOf(service.moduleName()));
        });
        return settings;
    }

    /** Every zone, whether or not the identity in the variables may use it. */
    public static S3Storage open(Map<String, String> variables, Path temporary) {
        return new S3Storage(settings(variables), temporary);
    }

    @Override
    public void close() {
        kill();
        Folders.deleteTree(folder);
    }

    private Map<String, String> as(String name) {
        return new HashMap<>(Map.of(
                S3Settings.ENDPOINT,
                endpoint().toString(),
                "ASSAY_S3_ACCESS_KEY",
                name,
                "ASSAY_S3_SECRET_KEY",
                secretOf(name)));
    }

    private String secretOf(String name) {
        return name + "-" + secret;
    }

    private static S3Settings settings(Map<String, String> variables) {
        return S3Settings.read(variables, EnumSet.allOf(Zone.class)).orElseThrow();
    }

    private static Stream<Service> users() {
        return Stream.of(Service.values())
                .filter(service -> !Zone.readBy(service).isEmpty());
    }

    private Identities identities() {
        List<Identity> all = new ArrayList<>(List.of(identity(ADMIN, Stream.of("Admin", "Read", "List", "Write"))));
        users().forEach(service -> all.add(identity(
                service.moduleName(),
                Stream.of(
                                actions("Read", Zone.readBy(service)),
                                actions("List", Zone.readBy(service)),
                                actions("Write", Zone.writtenBy(service)))
                        .flatMap(List::stream))));
        return new Identities(all);
    }

    private Identity identity(String name, Stream<String> actions) {
        return new Identity(name, List.of(new Credential(name, secretOf(name))), actions.toList());
    }

    private List<String> actions(String action, Set<Zone> zones) {
        return zones.stream()
                .map(zone -> action + ":" + settings(asAdmin()).bucket(zone))
                .toList();
    }

    private List<String> command(Path weed) {
        List<String> words = new ArrayList<>(List.of(
                weed.toString(),
                "-logdir=" + folder,
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1000",
                "-volume.max=100",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + folder.resolve("identities.json"),
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.port.iceberg=0"));
        int port = firstPort;
        for (String part : List.of("s3", "master", "volume", "filer")) {
            words.add("-" + part + ".port=" + port++);
            words.add("-" + part + ".port.grpc=" + port++);
        }
        return words;
    }

    /** It is ready once a file can be stored, which its master allows some 15 seconds after the start. */
    private void createBuckets() {
        S3Settings settings = settings(asAdmin());
        Instant deadline = Instant.now().plus(START_LIMIT);
        for (Zone zone : Zone.values()) {
            Bucket bucket = Bucket.connect(settings, zone, settings.logins().get(zone), folder);
            for (boolean made = false; ; LockSupport.parkNanos(200_000_000)) {
                try {
                    if (!made) {
                        bucket.io().client().createBucket(request -> request.bucket(bucket.name()));
                        made = true;
                    }
                    try (OutputStream probe =
                            bucket.io().newOutputFile(bucket.root() + "/probe").createOrOverwrite()) {
                        probe.write(new byte[1024]);
                    }
                    bucket.io().deleteFile(bucket.root() + "/probe");
                    break;
                } catch (AssayException | SdkException | IOException notYet) {
                    if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                        throw new AssertionError("SeaweedFS did not start: " + log(), notYet);
                    }
                }
            }
            bucket.io().close();
        }
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
