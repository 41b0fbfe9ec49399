package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.runs.Run;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.e2e.Attempts.Attempt;
import dev.assay.e2e.Timeline.Period;
import dev.assay.e2e.Workload.Aim;
import dev.assay.e2e.Workload.Work;
import dev.assay.storage.Seaweed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/** Each fault sets work going, strikes, proves that it has, and leaves the stack up. */
final class Faults implements AutoCloseable {
    /** Those that run a second attempt while the first one's process is paused. */
    static final List<Service> DOUBLED = List.of(Service.INGEST, Service.SILVER, Service.GOLD);

    private static final int MEGABYTE = 1 << 20;

    private static final String NEWEST_RUNS =
            "SELECT run_id FROM assay_workflows.runs WHERE ended_at IS NULL ORDER BY position DESC LIMIT 4";

    private final Stack stack;
    private final SmallDisk disk;
    private final Clients clients;
    private final Bank bank;
    private final StackDatabase database;
    private final Attempts attempts;
    private final LostReplies replies;

    interface Strike {
        /** Gives the time for which the fault lasted. */
        Period fire(Work work, Random random) throws Exception;
    }

    /** @param aims the jobs that it can bear on */
    record Fault(String name, List<Aim> aims, Strike strike) {
        Fault(String name, Strike strike) {
            this(name, List.of(Aim.values()), strike);
        }
    }

    Faults(Stack stack, SmallDisk disk, Clients clients, Bank bank) throws IOException, SQLException {
        this.stack = stack;
        this.disk = disk;
        this.clients = clients;
        this.bank = bank;
        this.database = new StackDatabase(stack);
        this.attempts = new Attempts(stack);
        this.replies = new LostReplies(database);
    }

    /** @param s3 null if the lake is in a folder */
    List<Fault> all(@Nullable Seaweed s3) {
        List<Fault> faults = new ArrayList<>();
        Stream.concat(Stream.of(Service.values()).map(Service::moduleName), Stream.of("temporal", "postgres"))
                .forEach(name -> faults.add(new Fault("kill " + name, (work, random) -> kill(name, work, random))));
        faults.add(new Fault("kill the source", List.of(Aim.PULLS), this::killSource));
        LostReplies.COMMITS.forEach(commit -> faults.add(lostReply(commit, Aim.values())));
        LostReplies.OF_ENVIRONMENTS.forEach(commit -> faults.add(lostReply(commit, Aim.ENVIRONMENTS)));
        faults.add(lostReply(LostReplies.OF_PULLS, Aim.PULLS));
        faults.add(new Fault("pause a worker", this::pause));
        faults.add(new Fault("cut an upload", (work, random) -> cutUpload(work)));
        if (disk.mounted) {
            faults.add(new Fault("fill the disk", this::fillDisk));
        }
        if (s3 != null) {
            faults.add(new Fault("kill S3", (work, random) -> killS3(s3, work, random)));
        }
        return faults;
    }

    private Fault lostReply(String commit, Aim... aims) {
        return new Fault(
                "lose the reply to a commit to " + commit, List.of(aims), (work, random) -> loseReply(commit, work));
    }

    private Period kill(String name, Work work, Random random) throws InterruptedException {
        List<JsonNode> replicas = stack.assay("status", "--json")
                .json()
                .path("services")
                .valueStream()
                .filter(each -> each.path("name").asText().matches(name + "(-2)?"))
                .toList();
        work.awaitMidst(random);
        Instant struck = Instant.now();
        replicas.forEach(each -> signal("KILL", each.path("pid").asLong()));
        // Time for the others to meet the loss.
        TimeUnit.MILLISECONDS.sleep(200 + random.nextInt(800));
        // Until they are gone, `up` would take them for running.
        replicas.forEach(each -> patiently()
                .until(() ->
                        !stack.service(each.path("name").asText()).path("pid").equals(each.path("pid"))));

        assertThat(stack.assay("up")
                        .exits(0)
                        .err()
                        .lines()
                        .filter(line -> line.startsWith("Starting "))
                        .map(line -> line.split(" ")[1]))
                .as("what `up` found dead")
                .containsExactlyInAnyOrderElementsOf(replicas.stream()
                        .map(each -> each.path("name").asText())
                        .toList());
        return Period.since(struck);
    }

    private Period killSource(Work work, Random random) throws InterruptedException {
        work.awaitMidst(random);
        Instant struck = Instant.now();
        bank.database.kill();
        try {
            assertThatThrownBy(() -> bank.database.execute("SELECT")).isInstanceOf(SQLException.class);
            TimeUnit.MILLISECONDS.sleep(200 + random.nextInt(800));
        } finally {
            bank.database.start();
        }
        return Period.since(struck);
    }

    /** No load is acknowledged without S3, so an upkeep is the run that is sure to meet the outage. */
    private Period killS3(Seaweed s3, Work work, Random random) throws IOException, InterruptedException {
        // So that there are tables to keep up.
        clients.awaitAll();
        work.awaitMidst(random);
        Instant struck = Instant.now();
        s3.kill();
        try {
            String runId = Json.read(
                            Stack.send(stack.request(stack.url("workflows") + "/v1/runs/maintain")
                                            .header("Content-Type", "application/json")
                                            .POST(BodyPublishers.ofString("{}")))
                                    .body(),
                            Run.class)
                    .runId();
            clients.follow(new Job.Maintain(), runId, struck);
            patiently()
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> Json.read(stack.assay("runs", runId, "--json").out(), Run.class)
                            .waitingFor()
                            .filter(outage -> outage.code().equals(ErrorCode.STORAGE_UNREACHABLE.name()))
                            .isPresent());
        } finally {
            s3.restart();
        }
        Period outage = Period.since(struck);
        clients.awaitAll();
        return outage;
    }

    private Period loseReply(String commit, Work work) throws Exception {
        replies.arm(commit);
        // Alone at first, or a load would always be the first to commit.
        work.begin();
        int[] polls = {0};
        return patiently()
                .pollInterval(Duration.ofMillis(100))
                .until(
                        () -> {
                            // A job may have no commit of the kind in question.
                            if (++polls[0] % 50 == 0 || (polls[0] % 5 == 0 && !work.isUnderWay())) {
                                work.beginWithLoads();
                            }
                            Instant struck = Instant.now();
                            return replies.cut() ? Optional.of(Period.since(struck)) : Optional.<Period>empty();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    private Period pause(Work work, Random random) throws Exception {
        Service service = DOUBLED.get(random.nextInt(DOUBLED.size()));
        List<Long> pids = stack.replicasOf(service.moduleName()).stream()
                .map(name -> stack.service(name).path("pid").asLong())
                .toList();
        work.begin();
        Optional<Attempt> alone = pauseAtWork(pids, work);
        Attempt paused = alone.isPresent()
                ? alone.get()
                : patiently()
                        .until(
                                () -> {
                                    work.beginWithLoads();
                                    return pauseAtWork(pids, work);
                                },
                                Optional::isPresent)
                        .orElseThrow();
        Instant struck = Instant.now();
        try {
            // These meet the locks that it holds.
            work.beginWithLoads();
            patiently().until(() -> attempts.isOverlapped(paused));
            TimeUnit.MILLISECONDS.sleep(random.nextInt(1000));
        } finally {
            signal("CONT", paused.pid());
        }
        return Period.since(struck);
    }

    /** Empty if none of the processes was caught within a step. */
    private Optional<Attempt> pauseAtWork(List<Long> pids, Work work)
            throws InterruptedException, IOException, SQLException {
        for (int poll = 1; poll <= 100 && (poll % 20 != 0 || work.isUnderWay()); poll++) {
            TimeUnit.MILLISECONDS.sleep(20);
            Optional<Attempt> caught = database.texts(NEWEST_RUNS).stream()
                    .flatMap(runId -> attempts.underWay(runId).stream())
                    .filter(attempt -> pids.contains(attempt.pid()))
                    .findFirst();
            if (caught.isPresent()) {
                signal("STOP", caught.get().pid());
                // Its result may be on the way.
                TimeUnit.SECONDS.sleep(1);
                if (attempts.underWay(caught.get().runId()).contains(caught.get())) {
                    return caught;
                }
                signal("CONT", caught.get().pid());
            }
        }
        return Optional.empty();
    }

    /** The rows are good ones, which would show in the tables. */
    private Period cutUpload(Work work) {
        work.beginWithLoads();
        Instant struck = Instant.now();
        byte[] rows = ("day,n\n" + "2026-01-01,1\n".repeat(MEGABYTE / 2)).getBytes(StandardCharsets.UTF_8);
        InputStream breaking = new InputStream() {
            @Override
            public int read() throws IOException {
                return read(new byte[1], 0, 1);
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                patiently().until(Faults.this::hasLargeUpload);
                throw new IOException("cut");
            }
        };
        stack.assayWith(
                        Map.of(),
                        new SequenceInputStream(new ByteArrayInputStream(rows), breaking),
                        "load",
                        "clicks",
                        "-")
                .exits(2)
                .says("Nothing was loaded");
        patiently().until(() -> !hasLargeUpload());
        return Period.since(struck);
    }

    private boolean hasLargeUpload() {
        Stream<Path> folders = LakeFiles.ON_S3
                ? Folders.children(stack.home.resolve("tmp")).stream()
                        .filter(scratch -> scratch.getFileName().toString().startsWith(Service.INGEST.moduleName()))
                        .flatMap(scratch -> Folders.children(scratch).stream())
                        .filter(folder -> folder.getFileName().toString().startsWith("lake-cache-"))
                : Stream.of(stack.home.resolve("lake/landing/.uploads"));
        return folders.flatMap(folder -> Folders.children(folder).stream())
                .anyMatch(file -> file.toFile().length() >= MEGABYTE);
    }

    /** The whole home is on it: the lake, PostgreSQL, Temporal, the spills and the logs. */
    private Period fillDisk(Work work, Random random) throws IOException, InterruptedException {
        String uploads = stack.url("ingest-service") + "/v1/uploads?name=probe";
        Period full;
        try {
            disk.fill();
            assertThat(Stack.send(stack.request(uploads).POST(BodyPublishers.ofByteArray(new byte[MEGABYTE / 2])))
                            .body())
                    .contains("No space left");
            disk.free();
            work.awaitMidst(random);
            Instant struck = Instant.now();
            for (int again = 0; again < 15; again++) {
                disk.fill();
                TimeUnit.MILLISECONDS.sleep(200);
            }
            full = Period.since(struck);
        } finally {
            disk.free();
        }
        stack.assay("up").exits(0);
        return full;
    }

    private void signal(String name, long pid) {
        Result.of(List.of("sh", "-c", "kill -" + name + " " + pid), Map.of(), stack.folder)
                .exits(0);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Clients.PATIENCE)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO);
    }

    @Override
    public void close() {
        attempts.close();
    }
}
