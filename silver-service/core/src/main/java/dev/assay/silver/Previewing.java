package dev.assay.silver;

import dev.assay.api.batches.Preview;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.quality.TableRule;
import dev.assay.quality.TableRules;
import dev.assay.tables.TrialCopies;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does what bringing a major under a version would do, and publishes none of it. */
record Previewing(Attempt attempt) {

    /**
     * @param current the major as the registry has it, if it does
     * @param since the rows that arrived before it may leave; null if none may
     * @param trial the one that is to keep the tables, if they would differ from production's
     */
    Preview run(Optional<LiveMajor> current, @Nullable Instant since, @Nullable String trial) {
        Instant readAt = Instant.now();
        long afterBatch = since == null
                ? 0
                : attempt.accepted.withIdsAbove(0).stream()
                        .filter(batch -> batch.at().isBefore(since))
                        .mapToLong(Arrival::batchId)
                        .max()
                        .orElse(0);
        Rebuilding rebuilding = new Rebuilding(attempt);
        Optional<Rebuilding.Staged> staged = rebuilding.dryRun(afterBatch);
        if (trial != null && (staged.isPresent() || !rebuilding.hasSameRules())) {
            keep(trial, readAt);
        }
        return staged.map(this::of)
                .orElseGet(() ->
                        new Preview(attempt.major.silver(), attempt.storedRows(), 0, List.of(), 0, newRules(current)));
    }

    /** As publishing the parents would: rows leave only where that is accepted, and a failed rule leaves the table as it is. */
    Preview follow(String trial) {
        Instant readAt = Instant.now();
        boolean parentsLeave = Acceptance.covers(attempt.order.accept(), Acceptance.ROWS_WOULD_LEAVE);
        Rebuilding rebuilding = new Rebuilding(attempt, parentsLeave);
        if (!rebuilding.hasSameRules()) {
            return run(Optional.empty(), null, trial);
        }
        boolean mayMove = parentsLeave || new Replaying(attempt).hasOrphans();
        if (!mayMove || rebuilding.rehearse().filter(table -> !table.blocked()).isEmpty()) {
            return unmoved(attempt.major);
        }
        return new MovedRows(attempt)
                .find()
                .map(moved -> {
                    keep(trial, readAt);
                    return new Preview(
                            attempt.major.silver(),
                            attempt.storedRows(),
                            moved.missing(),
                            List.of(),
                            moved.extra(),
                            List.of());
                })
                .orElseGet(() -> unmoved(attempt.major));
    }

    /** Within a rehearsal, puts the tables in place as they would be, for a child's keys to read. Says if they differ. */
    boolean stand() {
        boolean differs = new Rebuilding(attempt).dryRun(0).isPresent();
        if (differs) {
            attempt.publish(List.of(), Map.of());
        }
        return differs;
    }

    static Preview unmoved(LiveMajor major) {
        return new Preview(major.silver(), 0, 0, List.of(), 0, List.of());
    }

    private void keep(String trial, Instant readAt) {
        Stream.concat(Stream.of(attempt.silver, attempt.quarantine), attempt.transactions.history().stream())
                .forEach(table -> TrialCopies.keep(table, attempt.lake.environment(trial), readAt));
    }

    private Preview of(Rebuilding.Staged staged) {
        List<Check> checks = staged.table().checks();
        RowsWouldLeave leaving = staged.leaving().orElse(null);
        if (leaving == null) {
            return new Preview(attempt.major.silver(), 0, 0, List.of(), 0, checks);
        }
        Preview counted = new Preview(
                leaving.published().name(),
                leaving.published().rows(),
                0,
                List.of(),
                leaving.found().admitted(),
                checks);
        if (leaving.found().quarantined() == 0) {
            return counted;
        }
        // The rebuild's own reasons would include those of the rows that are in quarantine already.
        return new PublishedRows(attempt)
                .check(
                        attempt.dataset,
                        counted.table().major().orElseThrow(),
                        attempt.foreignKeys().of(attempt.dataset, List.of()),
                        rows -> new Preview(
                                counted.table(),
                                counted.rows(),
                                rows.rejectedRows(),
                                CheckedRows.rejections(rows.brokenRules()),
                                counted.admitted(),
                                checks))
                .orElse(counted);
    }

    /** A rule about the table needs no rebuild, but one that the stored rows fail would block every batch to come. */
    private List<Check> newRules(Optional<LiveMajor> current) {
        if (attempt.storedRows() == 0) {
            return List.of();
        }
        List<TableRule> known = current.map(major ->
                        TableRules.ofDataset(major.silver(), major.dataset()).rules())
                .orElse(List.of());
        return attempt.gates(rules -> rules.forRebuild()
                .only(rule -> known.stream()
                        .noneMatch(old ->
                                old.name().equals(rule.name()) && old.rule().equals(rule.rule()))));
    }
}
