package dev.assay.lakehouse.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Check;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.upkeep.Tidied;
import dev.assay.api.upkeep.Verification;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.Arrival;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.Reference;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import dev.assay.lakehouse.tables.TableVersion;
import dev.assay.lakehouse.upkeep.FileCheck;
import dev.assay.lakehouse.upkeep.Turn;
import dev.assay.lakehouse.upkeep.Upkeep;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps each silver table a function of its accepted batches and its contract, whatever overlaps or crashes. */
public final class SilverTables {
    private final Lake lake;
    private final Engine engine;
    private final VerdictLedger ledger;
    private final Relatives relatives;
    private final TableTurns turns;

    private record Judged(Verdict verdict, boolean foldIsDue) {
        static Judged by(Attempt attempt, BronzeBatch batch, boolean retry, List<Check> unmet) {
            return new Judged(
                    new Promotion(attempt, batch).run(retry, unmet),
                    attempt.tables().stream().anyMatch(Upkeep::isFoldDue));
        }
    }

    public SilverTables(Lake lake, Engine engine, VerdictLedger ledger, Relatives relatives) {
        this.lake = lake;
        this.turns = new TableTurns(lake);
        this.engine = engine;
        this.ledger = ledger;
        this.relatives = relatives;
    }

    /** A batch that has a verdict keeps it. */
    public Verdict promote(LiveMajor major, BronzeBatch batch, Order order) {
        return judge(major, batch, order, false);
    }

    /** A batch that was blocked is judged again, under the current contract. */
    public Verdict retry(LiveMajor major, BronzeBatch batch, Order order) {
        return judge(major, batch, order, true);
    }

    /** Creates the major's tables or brings them under this version; says so if that meant building them again. */
    public Optional<Rebuilt> conform(LiveMajor major, Order order) {
        Optional<Rebuilt> rebuilt = attempt(major, order, attempt -> new Rebuilding(attempt).conform());
        if (rebuilt.filter(Rebuilt::blocked).isPresent()) {
            attempt(major, order, attempt -> {
                new Rebuilding(attempt).create();
                return major;
            });
        }
        return rebuilt;
    }

    public Optional<Rebuilt> rebuild(LiveMajor major, Order order) {
        return attempt(major, order, attempt -> new Rebuilding(attempt).rebuild());
    }

    /** Takes a batch out of the major's tables, if it is in them. */
    public Optional<Rebuilt> revert(LiveMajor major, long batchId, Order order) {
        return attempt(major, order, attempt -> attempt.recorded(batchId).flatMap(new Rebuilding(attempt)::withdraw));
    }

    /** Takes the batches up to this one out of the major's tables. */
    public Optional<Rebuilt> expire(LiveMajor major, long batchId, Order order) {
        return attempt(major, order, attempt -> new Rebuilding(attempt).expire(batchId));
    }

    /** Builds the major's tables again without whoever has been erased, and deletes their other versions and files. */
    public Rebuilt erase(LiveMajor major, Order order, Consumer<Tidied> removed) {
        return attempt(major, order, attempt -> new Rebuilding(attempt).erase(removed));
    }

    /** Deletes old versions and stray files, and compacts. */
    public List<Tidied> tidy(LiveMajor major, Function<Layer, Instant> replacedBefore, boolean dryRun, Order order) {
        return upkeep(major, order).run(replacedBefore, dryRun);
    }

    /** Mends what an earlier release has stored of the tables' metadata. */
    public void upgrade(LiveMajor major, Order order) {
        upkeep(major, order).upgrade();
    }

    /** Checks the tables' files, and holds their rows against a rebuild. It publishes nothing; a load waits for it. */
    public List<Verification> verify(LiveMajor major, Order order) {
        return SilverVerifier.verify(
                new FileCheck(lake, engine, order.cancellation()),
                major,
                () -> attempt(major, order, attempt -> new SilverVerifier(attempt).rows()));
    }

    /** A table that is behind its contract is rebuilt instead, which checks every row again. */
    public Optional<Rebuilt> replay(LiveMajor major, Order order) {
        return conform(major, order)
                .or(() -> attempt(major, order, attempt -> Optional.of(new Replaying(attempt).all())));
    }

    /**
     * Admits the orphans whose parents have come with a change to this dataset, and then theirs. Its own are looked at
     * too: a parent that came while they were being checked did not see them.
     */
    public List<Rebuilt> admitOrphans(String changed, Order order) {
        List<Rebuilt> admitted = new ArrayList<>();
        Deque<String> waiting = new ArrayDeque<>(List.of(changed));
        // All of them, and not only the children, since an attempt before this one may have got half-way.
        waiting.addAll(relatives.descendantsOf(changed));
        while (!waiting.isEmpty()) {
            String dataset = waiting.remove();
            for (LiveMajor major : relatives.liveMajorsOf(dataset)) {
                Optional<Rebuilt> replayed = major.dataset().enforcedKeys().isEmpty()
                        ? Optional.empty()
                        : attempt(
                                major,
                                order,
                                attempt -> attempt.isUnderCurrentContract()
                                        ? new Replaying(attempt).orphans()
                                        : Optional.empty());
                replayed.ifPresent(admitted::add);
                if (replayed.filter(table -> !table.blocked()).isPresent()) {
                    relatives.descendantsOf(dataset).stream()
                            .filter(child -> !waiting.contains(child))
                            .forEach(waiting::add);
                }
            }
        }
        return admitted;
    }

    /** Checks the rows that a major's table holds, as they arrived, against another contract. It writes nothing. */
    public Preview preview(Dataset dataset, int heldByMajor, Cancellation cancellation) {
        TableName table = TableName.versioned(Layer.SILVER, dataset.name(), heldByMajor);
        List<Long> accepted = Arrival.ids(ledger.accepted(dataset.name(), heldByMajor, 0));
        Optional<TableVersion> silver = lake.find(table);
        if (accepted.isEmpty() || silver.isEmpty()) {
            return new Preview(table, 0, 0, List.of());
        }
        Engine.BronzeRows held = new AcceptedBatches(lake, ledger, dataset.name(), heldByMajor, Map.of())
                .rowsWithIds(accepted)
                .within(silver.get().files());
        List<Reference> references = new ForeignKeys(lake, ledger, relatives).of(dataset, List.of());
        try (CheckedRows rows = engine.choice()
                .forRows(dataset, held, references)
                .orElse(engine)
                .check(dataset, held, references, cancellation)) {
            return new Preview(table, rows.rows(), rows.rejectedRows(), CheckedRows.rejections(rows.brokenRules()));
        }
    }

    private Verdict judge(LiveMajor major, BronzeBatch batch, Order order, boolean retry) {
        Judged judged = attempt(
                        major,
                        order,
                        attempt -> attempt.isUnderCurrentContract()
                                ? Optional.of(Judged.by(attempt, batch, retry, List.of()))
                                : Optional.<Judged>empty())
                .orElseGet(() -> {
                    List<Check> unmet =
                            conform(major, order).map(Rebuilt::checks).orElse(List.of());
                    return attempt(major, order, attempt -> Judged.by(attempt, batch, retry, unmet));
                });
        if (judged.foldIsDue()) {
            upkeep(major, order).fold();
        }
        return judged.verdict();
    }

    private Upkeep upkeep(LiveMajor major, Order order) {
        Turn turn = new Turn() {
            @Override
            public Lake lake() {
                return lake;
            }

            @Override
            public <T> T take(BiFunction<List<TableDraft>, Commit, T> work) {
                return attempt(
                        major,
                        order,
                        attempt -> work.apply(
                                attempt.isUnderCurrentContract() ? attempt.tables() : List.of(),
                                attempt::commitUpkeep));
            }
        };
        return new Upkeep(turn, engine, order.cancellation());
    }

    private <T> T attempt(LiveMajor major, Order order, Function<Attempt, T> change) {
        return new FileCheck(lake, engine, order.cancellation())
                .diagnosing(
                        () -> tablesReadFor(major),
                        () -> turns.take(major.silver(), order.cancellation(), () -> {
                            try (Attempt attempt = new Attempt(lake, engine, ledger, relatives, major, order)) {
                                return change.apply(attempt);
                            }
                        }));
    }

    private List<TableName> tablesReadFor(LiveMajor major) {
        List<TableName> tables =
                new ArrayList<>(List.of(TableName.bronze(major.dataset().name())));
        tables.addAll(major.tables());
        major.dataset().enforcedKeys().stream()
                .flatMap(key -> relatives.liveMajorsOf(key.parent()).stream())
                .forEach(parent ->
                        tables.addAll(List.of(TableName.bronze(parent.dataset().name()), parent.silver())));
        return tables;
    }
}
