package dev.assay.e2e;

import static dev.assay.e2e.ExpectedTables.CALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import dev.assay.e2e.Faults.Fault;
import dev.assay.e2e.Workload.Aim;
import dev.assay.storage.Seaweed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/** Does the same jobs twice, once under faults and once in peace, and compares the tables. See docs/internals/reliability.md. */
class FaultsIT {
    private static final String SHORT_FORM =
            "kill (silver-service|temporal|postgres)|lose .* (silver|batches)|(pause|cut|fill) .*|kill S3";

    private final long seed = Long.getLong("assay.seed", 1);
    private final @Nullable Integer asked = Integer.getInteger("assay.faults");
    private final Instant began = Instant.now();
    private String stage = "starting";

    @Test
    void theTablesEqualThoseOfAnUndisturbedRun() throws Exception {
        try (SmallDisk disk = new SmallDisk(1500 + 3 * (asked == null ? 0 : asked));
                // Its own, since it is killed.
                Seaweed s3 = LakeFiles.ON_S3 ? new Seaweed() : null;
                Stack stack = new Stack("faults", settings(disk, s3))) {
            Timeline timeline = new Timeline(stack.folder.resolve("timeline.log"));
            try {
                stack.assay("up").exits(0);
                run(stack, disk, s3, timeline);
            } catch (TestAbortedException skipped) {
                throw skipped;
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        "With -Dassay.seed=%d%s, at %s: %s%nEvery job and fault is in %s, beside the logs."
                                .formatted(
                                        seed,
                                        asked == null ? "" : " -Dassay.faults=" + asked,
                                        stage,
                                        e.getMessage(),
                                        timeline.file),
                        e);
            } finally {
                keepLogs(stack);
            }
            Needs.that(disk.mounted, "All held, but no disk was filled: only root can mount a small one");
        }
    }

    private static Map<String, String> settings(SmallDisk disk, @Nullable Seaweed s3) {
        Map<String, String> settings = new HashMap<>(s3 == null ? Map.of() : s3.stackSettings());
        // For the backups. Each service gets only its own keys.
        settings.putAll(s3 == null ? Map.of() : s3.asAdmin());
        settings.putAll(Bank.SETTINGS);
        settings.putAll(Map.of(
                "ASSAY_HOME", disk.root.resolve("home").toString(),
                "ASSAY_REPLICAS",
                        Faults.DOUBLED.stream()
                                .map(service -> service.moduleName() + "=2")
                                .collect(Collectors.joining(",")),
                // So that the upkeep has versions to remove.
                "ASSAY_KEEP_VERSIONS", "PT30S"));
        return settings;
    }

    private void run(Stack stack, SmallDisk disk, @Nullable Seaweed s3, Timeline timeline) throws Exception {
        enter("the first jobs");
        try (Bank bank = new Bank(stack);
                Clients clients = new Clients(stack, "", timeline);
                Faults faults = new Faults(stack, disk, clients, bank)) {
            Workload workload = new Workload(seed, clients, bank);
            workload.prepare();
            List<Fault> kinds = faults.all(s3).stream()
                    .filter(fault -> asked != null || fault.name().matches(SHORT_FORM))
                    .toList();
            int count = asked == null ? kinds.size() : asked;
            fire(kinds, count, workload, clients, timeline, disk);
            enter("the last jobs");
            workload.finish();

            IncrementalBuilds builds = new IncrementalBuilds(stack, timeline);
            FaultCoverage coverage = new FaultCoverage(timeline, kinds, count);
            builds.print();
            coverage.print();
            System.out.println("Commands were repeated after: " + timeline.setbacks());
            inPeace(stack, workload);
            enter("the comparison");
            ExpectedTables expected = new ExpectedTables(workload, bank);
            expected.check(stack);
            builds.check();
            coverage.check();
            Needs.pgDump();
            restoreAndCatchUp(stack, workload, bank, expected);
            enter("the end");
        }
    }

    /** The kinds take turns, and each is aimed at one kind of job after another. */
    private void fire(
            List<Fault> kinds, int count, Workload workload, Clients clients, Timeline timeline, SmallDisk disk)
            throws Exception {
        Random chance = new Random(~seed);
        boolean backingUp = Needs.hasPgDump();
        List<Fault> order = new ArrayList<>(kinds);
        for (int fired = 0; fired < count; fired++) {
            if (fired % kinds.size() == 0) {
                Collections.shuffle(order, chance);
            }
            Fault fault = order.get(fired % kinds.size());
            Aim aim = fault.aims()
                    .get((kinds.indexOf(fault) + fired / kinds.size())
                            % fault.aims().size());
            int behind = clients.underWay().size();
            enter("fault %d of %d, %s, aimed at %s (%d jobs under way, %d MB on disk)"
                    .formatted(fired + 1, count, fault.name(), aim, behind, disk.usedMegabytes()));
            timeline.firing(fault.name());
            // Not to the end, so that the last backup has jobs to catch up with.
            Workload.Work work = workload.aimedAt(aim, backingUp && fired < count - 2);
            timeline.fired(fault.name(), fault.strike().fire(work, new Random(chance.nextLong())));
            ExpectedTables.checkNothingShowsInPart(clients);
            clients.awaitLanes("orders", "clicks", Billing.LANE);
        }
    }

    /** With the last contracts from the start, and without upkeep. The last models come last, and so are built whole. */
    private void inPeace(Stack stack, Workload workload) {
        try (Clients clients = new Clients(stack, CALM, new Timeline(stack.folder.resolve("timeline in peace.log")))) {
            clients.insist(new Job.Apply("calm", "the contracts", (any, twin) -> {
                Shop.writeContract(stack, "calm", twin, workload.states());
                return Billing.writeContract(stack, "calm", twin);
            }));
            workload.jobs(Job.Erase.class).forEach(clients::insist);
            List<Job.Landing> jobs = workload.jobs(Job.Landing.class);
            for (int done = 0; done < jobs.size(); done++) {
                if (done % 50 == 0) {
                    enter("job %d of %d in peace".formatted(done + 1, jobs.size()));
                }
                clients.insist(jobs.get(done));
                if (done % 2 == 1) {
                    clients.awaitAll();
                }
            }
            clients.awaitAll();
            clients.insist(new Job.Apply("calm", "the models", (any, twin) -> {
                Shop.writeModels(stack, "calm", twin);
                return Billing.write(stack, "calm", twin, workload.rate());
            }));
        }
    }

    /** From a folder to S3, or the other way. Given again what came after its backup, it must have the same tables. */
    private void restoreAndCatchUp(Stack stack, Workload workload, Bank bank, ExpectedTables expected)
            throws SQLException {
        enter("the restore");
        List<List<String>> rows = ExpectedTables.rowsOf(stack);
        Path erasures = stack.write(
                "erasures.json", stack.assay("erasures", "list").exits(0).out());
        stack.assay("down").exits(0);
        try (Seaweed s3 = LakeFiles.ON_S3 ? null : new Seaweed();
                Stack restored = new Stack("caught up", restoredSettings(s3));
                Clients clients = new Clients(restored, "", new Timeline(restored.folder.resolve("timeline.log")))) {
            restored.assay(
                            "restore",
                            Job.Backup.folderOf(stack),
                            "--master-key",
                            stack.home.resolve("secrets/master-key"),
                            "--erasures",
                            erasures)
                    .exits(0)
                    .says("Nothing differs");
            List<String> landed = restored.rows(ExpectedTables.LOADED.stream()
                    .map(dataset -> "SELECT _source FROM bronze." + dataset)
                    .collect(Collectors.joining(" UNION ")));
            List<Job.Landing> later = workload.jobs(Job.Landing.class).stream()
                    .filter(job -> !job.datasets().stream().map(job::fileOf).allMatch(landed::contains))
                    .toList();
            enter("catching up: the backup had %d batches, and lacked %d jobs".formatted(landed.size(), later.size()));
            assertThat(landed).anyMatch(file -> file.matches("(orders|clicks)-.*"));
            assertThat(later).isNotEmpty();
            clients.begin(bank.pull("recopy"));
            clients.begin(Billing.apply(workload.rate()));
            clients.insist(Shop.apply(workload.states()));
            later.forEach(clients::begin);
            clients.awaitAll();
            assertThat(ExpectedTables.rowsOf(restored)).isEqualTo(rows);
            expected.checkAgainstSources(restored);
        }
    }

    private static Map<String, String> restoredSettings(@Nullable Seaweed s3) {
        Map<String, String> settings = new HashMap<>(Bank.SETTINGS);
        settings.putAll(s3 == null ? Map.of() : s3.asAdmin());
        return settings;
    }

    private void enter(String next) {
        stage = next;
        long seconds = Duration.between(began, Instant.now()).toSeconds();
        System.out.printf("%3d:%02d seed %d: %s%n", seconds / 60, seconds % 60, seed, stage);
    }

    private static void keepLogs(Stack stack) throws IOException {
        for (Path log : Folders.children(stack.home.resolve("logs"))) {
            Files.copy(log, stack.folder.resolve(log.getFileName()));
        }
    }
}
