package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Folders;
import dev.assay.e2e.Faults.Fault;
import dev.assay.storage.Seaweed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Does the same jobs twice, once under faults and once in peace, and compares the tables. See docs/internals/reliability.md. */
class FaultsIT {
    private static final String CALM = "_calm";
    private static final int FIRST_STATES = 2;
    private static final String SHORT_FORM =
            "kill (silver-service|temporal|postgres)|lose .* (silver|batches)|(pause|cut|fill) .*|kill S3";

    private static final List<String> TABLES = List.of(
            "silver.orders%s",
            "silver.orders%s_history",
            "quarantine.orders%s",
            "gold.revenue%s",
            "silver.clicks%s",
            "quarantine.clicks%s",
            "gold.daily%s");

    private final long seed = Long.getLong("assay.seed", 1);
    private final Random data = new Random(seed);
    private final List<Job> jobs = new ArrayList<>();
    private int states = FIRST_STATES;
    private int rounds;
    private volatile boolean backingUp;

    @Test
    void theTablesEqualThoseOfAnUndisturbedRun() throws Exception {
        try (SmallDisk disk = new SmallDisk();
                // Its own, since it is killed.
                Seaweed s3 = LakeFiles.ON_S3 ? new Seaweed() : null;
                Stack stack = new Stack("faults", settings(disk, s3))) {
            try {
                stack.assay("up").exits(0);
                underFaults(stack, disk, s3);
                inPeace(stack);
                compare(stack);
                Needs.pgDump();
                restoreAndCatchUp(stack);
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

    private void underFaults(Stack stack, SmallDisk disk, @Nullable Seaweed s3) throws Exception {
        Random chance = new Random(~seed);
        try (Clients clients = new Clients(stack, "");
                Faults faults =
                        new Faults(stack, disk, clients, () -> nextJobs().forEach(clients::begin), chance)) {
            clients.insist(new Job.Apply(FIRST_STATES));
            List<Fault> kinds = new ArrayList<>(faults.all(s3));
            if (Integer.getInteger("assay.faults") == null) {
                kinds.removeIf(fault -> !fault.name().matches(SHORT_FORM));
            }
            int count = Integer.getInteger("assay.faults", kinds.size());
            for (int fired = 0; fired < count; fired++) {
                if (fired % kinds.size() == 0) {
                    Collections.shuffle(kinds, chance);
                }
                Fault fault = kinds.get(fired % kinds.size());
                System.out.printf(
                        "%tT fault %d of %d: %s%n", System.currentTimeMillis(), fired + 1, count, fault.name());
                // Not to the end, so that the last backup has loads to catch up with.
                backingUp = fired < count - 2 && Needs.hasPgDump();
                fault.strike().fire();
                clients.awaitLanes("orders", "clicks");
            }
            clients.awaitAll();
        }
        System.out.println("Jobs: " + jobs.stream().collect(Collectors.groupingBy(Job::lane, Collectors.counting())));
    }

    private List<Job> nextJobs() {
        rounds++;
        List<Job> next =
                new ArrayList<>(List.of(Job.Load.ofOrders(rounds, states, data), Job.Load.ofClicks(rounds, data)));
        // Ever more rarely, since each takes longer as the batches add up.
        int every = rounds < 30 ? 6 : 18;
        switch (rounds % every) {
            case 1 -> next.add(new Job.Maintain());
            case 3 -> next.add(new Job.Apply(++states));
            case 5 -> next.add(new Job.Erase(data.nextInt(Job.PEOPLE)));
            default -> {}
        }
        if (backingUp && rounds % every % 2 == 1) {
            next.add(new Job.Backup());
        }
        jobs.addAll(next);
        return next;
    }

    /** One after another, with the last contract from the start, and without upkeep. */
    private void inPeace(Stack stack) {
        try (Clients clients = new Clients(stack, CALM)) {
            clients.insist(new Job.Apply(states));
            jobs.stream().filter(Job.Erase.class::isInstance).forEach(clients::insist);
            for (Job job : jobs) {
                if (job instanceof Job.Load) {
                    clients.insist(job);
                    if (clients.runIds.size() == 2) {
                        clients.awaitAll();
                        clients.runIds.clear();
                    }
                }
            }
        }
    }

    private void compare(Stack stack) throws IOException, SQLException {
        for (String dataset : List.of("orders", "clicks")) {
            assertThat(stack.rows("SELECT _source, count(*), count(DISTINCT _batch_id) FROM bronze." + dataset
                            + " GROUP BY ALL ORDER BY min(_batch_id)"))
                    .as("each acknowledged batch, once and in turn")
                    .isEqualTo(jobs.stream()
                            .filter(job -> job.lane().equals(dataset))
                            .map(job -> ((Job.Load) job).file() + "," + Job.Load.ROWS + ",1")
                            .toList());
        }
        for (String table : TABLES) {
            String query = "SELECT %s FROM " + table + " ORDER BY ALL";
            assertThat(stack.rows(query.formatted("*", "")))
                    .as(table, "")
                    .isNotEmpty()
                    .isEqualTo(stack.rows(query.formatted("*", CALM)));
        }
        try (Analyst analyst = new Analyst(stack)) {
            for (String model : List.of("gold.revenue", "gold.daily")) {
                await().atMost(Clients.PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .untilAsserted(() -> assertThat(analyst.rows("SELECT * FROM " + model))
                                .containsExactlyInAnyOrderElementsOf(stack.rows("FROM " + model + CALM)));
            }
        }
    }

    /** From a folder to S3, or the other way. Given again what came after its backup, it must have the same tables. */
    private void restoreAndCatchUp(Stack stack) {
        List<List<String>> expected = rowsOf(stack);
        Path erasures = stack.write(
                "erasures.json", stack.assay("erasures", "list").exits(0).out());
        stack.assay("down").exits(0);
        try (Seaweed s3 = LakeFiles.ON_S3 ? null : new Seaweed();
                Stack restored = new Stack("caught up", s3 == null ? Map.of() : s3.asAdmin());
                Clients clients = new Clients(restored, "")) {
            restored.assay(
                            "restore",
                            Job.Backup.folderOf(stack),
                            "--master-key",
                            stack.home.resolve("secrets/master-key"),
                            "--erasures",
                            erasures)
                    .exits(0)
                    .says("Nothing differs");
            List<String> landed =
                    restored.rows("SELECT _source FROM bronze.orders UNION SELECT _source FROM bronze.clicks");
            List<Job> later = jobs.stream()
                    .filter(job -> job instanceof Job.Load load && !landed.contains(load.file()))
                    .toList();
            System.out.printf("The backup had %d batches, and lacked %d%n", landed.size(), later.size());
            assertThat(landed).isNotEmpty();
            assertThat(later).isNotEmpty();
            clients.insist(new Job.Apply(states));
            later.forEach(clients::insist);
            clients.awaitAll();
            assertThat(rowsOf(restored)).isEqualTo(expected);
        }
    }

    private static List<List<String>> rowsOf(Stack stack) {
        return TABLES.stream()
                .map(table -> stack.rows("FROM " + table.formatted("") + " ORDER BY ALL"))
                .toList();
    }

    private static void keepLogs(Stack stack) throws IOException {
        for (Path log : Folders.children(stack.home.resolve("logs"))) {
            Files.copy(log, stack.folder.resolve(log.getFileName()));
        }
    }
}
