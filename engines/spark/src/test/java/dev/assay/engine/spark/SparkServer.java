package dev.assay.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.core.Folders;
import dev.assay.stack.CondaEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connect.SparkSession;

/**
 * A real Spark Connect server on loopback, from conda-forge's pyspark. It computes in its own process, or with
 * {@code -Dassay.spark.workers=N} on a master and that many workers, each in a process of its own.
 */
public final class SparkServer {
    private static final Path ROOT = Path.of(System.getProperty("assay.root"));
    private static final Path TARGET = ROOT.resolve("engines/spark/target");
    private static final String HOST = "127.0.0.1";
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final int NEWEST_JAVA = 21;

    private static final int PORT = freePort();

    /** Where the shared server listens once it has been started. */
    public static final String ADDRESS = "sc://" + HOST + ":" + PORT;

    private static SparkServer shared;

    private final Path home;
    private final Path folder = TARGET.resolve("run-" + ProcessHandle.current().pid());
    private final List<Process> processes = new ArrayList<>();

    private SparkServer(Path home) {
        this.home = home;
    }

    /** Started by its first user, and stopped with the JVM. Without conda-forge the test is skipped, except in CI. */
    public static synchronized SparkServer shared() {
        if (shared == null) {
            needs(Runtime.version().feature() <= NEWEST_JAVA, "Spark 4.1 runs on Java 17 and 21");
            Optional<CondaEnvironment> environment = CondaEnvironment.install(
                    ROOT.resolve("engines/spark/spark.yml"),
                    ROOT.resolve("e2e/target/programs"),
                    System.getenv(),
                    line -> {});
            needs(environment.isPresent(), "Spark comes from conda-forge, and there is no micromamba, mamba or conda");
            SparkServer server =
                    new SparkServer(environment.orElseThrow().prefix().resolve("lib/python3.13/site-packages/pyspark"));
            Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
            server.start(Integer.getInteger("assay.spark.workers", 0));
            shared = server;
        }
        return shared;
    }

    public String url() {
        return ADDRESS;
    }

    /** Runs the statements in a new session with these settings, and gives the last one's rows, cells joined by bars. */
    public List<String> rows(Map<String, String> settings, String... statements) {
        try (SparkSession session = SparkSession.builder().remote(url()).create()) {
            settings.forEach(session.conf()::set);
            List<Row> rows = List.of();
            for (String statement : statements) {
                rows = session.sql(statement).collectAsList();
            }
            return rows.stream().map(row -> row.mkString("|")).toList();
        }
    }

    private void start(int workers) {
        Folders.create(folder);
        List<String> words = new ArrayList<>(List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--class",
                "org.apache.spark.sql.connect.service.SparkConnectServer",
                "--master",
                workers == 0 ? "local[2]" : startCluster(workers),
                "--driver-memory",
                "2g",
                "--jars",
                String.join(
                        ",",
                        Folders.children(TARGET.resolve("server")).stream()
                                .map(jar -> jar.toUri().toString())
                                .toList())));
        List<String> settings = new ArrayList<>(List.of(
                "spark.connect.grpc.binding.address=" + HOST,
                "spark.connect.grpc.binding.port=" + PORT,
                "spark.driver.host=" + HOST,
                "spark.driver.bindAddress=" + HOST,
                "spark.ui.enabled=false",
                // On a busy machine an early heartbeat overtakes the server's start.
                "spark.executor.heartbeatInterval=100s",
                "spark.log.level=WARN",
                "spark.sql.shuffle.partitions=" + Math.max(1, workers)));
        if (workers == 0) {
            // With a few rows at a time, planning and compiling are all the cost.
            settings.addAll(
                    List.of(
                            "spark.sql.adaptive.enabled=false",
                            "spark.sql.codegen.wholeStage=false",
                            "spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"));
        }
        settings.forEach(setting -> words.addAll(List.of("--conf", setting)));
        words.add("spark-internal");
        launch("connect", PORT, words);
    }

    private String startCluster(int workers) {
        int masterPort = freePort();
        String master = "spark://" + HOST + ":" + masterPort;
        launch("master", masterPort, daemon("org.apache.spark.deploy.master.Master", masterPort));
        for (int worker = 1; worker <= workers; worker++) {
            int own = freePort();
            List<String> words = daemon("org.apache.spark.deploy.worker.Worker", own);
            words.addAll(List.of(
                    "--cores",
                    "1",
                    "--memory",
                    "2g",
                    "--work-dir",
                    folder.resolve("work" + worker).toString(),
                    master));
            launch("worker" + worker, own, words);
        }
        return master;
    }

    /** A daemon's pages cannot be switched off; they listen on loopback too. */
    private static List<String> daemon(String main, int port) {
        return new ArrayList<>(List.of(main, "--host", HOST, "--port", Integer.toString(port), "--webui-port", "0"));
    }

    private void launch(String name, int listensOn, List<String> words) {
        Path log = TARGET.resolve("spark-" + name + ".log");
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        "bash", home.resolve("bin/spark-class").toString()),
                                words.stream())
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SPARK_LOCAL_IP",
                        HOST,
                        "SPARK_LOCAL_DIRS",
                        folder.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_MASTER_OPTS",
                        "-Dspark.master.rest.enabled=false",
                        // No result may follow the cluster's zone.
                        "TZ",
                        "Asia/Tokyo"));
        try {
            Process process = builder.start();
            processes.add(process);
            Instant deadline = Instant.now().plus(START_LIMIT);
            while (!listens(listensOn)) {
                assertThat(!process.waitFor(200, TimeUnit.MILLISECONDS)
                                && Instant.now().isBefore(deadline))
                        .as("Spark's %s did not start; see %s", name, log)
                        .isTrue();
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void stop() {
        List<ProcessHandle> all = processes.stream()
                .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
        Folders.deleteTree(folder);
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void needs(boolean present, String otherwise) {
        if (System.getenv("CI") == null) {
            assumeTrue(present, otherwise);
        }
        assertThat(present).as(otherwise).isTrue();
    }
}
