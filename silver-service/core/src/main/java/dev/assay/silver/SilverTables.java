package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.maintenance.Verification;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.maintenance.Cleanup;
import dev.assay.maintenance.FileCheck;
import dev.assay.maintenance.LockedTables;
import dev.assay.maintenance.TableMaintenance;
import dev.assay.silver.Promotion.IfBlocked;
import dev.assay.tables.Lake;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps each silver table a function of its accepted batches and its contract, whatever overlaps or crashes. */
public final class SilverTables {
    private final Lake lake;
    private final Engine engine;
    private final VerdictLedger ledger;
    private final Relatives relatives;
    private final TableLocks locks;

    /** Within a release, the silver tables that it may change. */
    private final Optional<Set<TableName>> release;

    private record Judged(Verdict verdict, boolean compactionIsDue) {
        static Judged by(Attempt attempt, BronzeBatch batch, IfBlocked ifBlocked, List<Check> unmet) {
            return new Judged(
                    new OtherMajors(attempt)
                            .keepOut(batch.batchId())
                            .orElseGet(() -> new Promotion(attempt, batch).run(ifBlocked, unmet)),
                    attempt.tables().stream().anyMatch(TableMaintenance::isCompactionDue));
        }
    }

    public SilverTables(Lake lake, Engine engine, VerdictLedger ledger, Relatives relatives) {
        this(lake, engine, ledger, relatives, new TableLocks(lake), Optional.empty());
    }

    private SilverTables(
            Lake lake,
            Engine engine,
            VerdictLedger ledger,
            Relatives relatives,
            TableLocks locks,
            Optional<Set<TableName>> release) {
        this.release = release;
        this.lake = lake;
        this.locks = locks;
        this.engine = engine;
        this.ledger = ledger;
        this.relatives = relatives;
    }

    /** The same tables, under the same locks. */
    public SilverTables with(Relatives others) {
        return new SilverTables(lake, engine, ledger, others, locks, release);
    }

    /**
     * Publishes in one step all that the work does to these majors and to their descendants, or nothing if it throws.
     * The work runs again if another commit came first, and twice if their rules read each other.
     */
    public <T> T together(List<LiveMajor> majors, Order order, Function<SilverRelease, T> work) {
        return releasing().run(majors, order, work);
    }

    Releasing releasing() {
        return new Releasing(this, lake, engine, ledger, locks);
    }

    /** Under the same locks, as another view of the lake shows them. */
    SilverTables in(Lake view) {
        return new SilverTables(view, engine, ledger, relatives, locks, release);
    }

    /** As a release that may change these majors shows them. */
    SilverTables within(Lake pending, VerdictLedger verdicts, List<LiveMajor> majors) {
        return new SilverTables(
                pending,
                engine,
                verdicts,
                relatives,
                new TableLocks(pending),
                Optional.of(majors.stream().map(LiveMajor::silver).collect(Collectors.toSet())));
    }

    /** A batch that has a verdict keeps it. */
    public Verdict promote(LiveMajor major, BronzeBatch batch, Order order) {
        return judge(major, batch, order, IfBlocked.KEEP_VERDICT);
    }

    /** A batch that was blocked is judged again, under the current contract. */
    public Verdict retry(LiveMajor major, BronzeBatch batch, Order order) {
        return judge(major, batch, order, IfBlocked.JUDGE_AGAIN);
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
        maintenance(major, order).finishExpiry();
        return rebuilt;
    }

    public Optional<Rebuilt> rebuild(LiveMajor major, Order order) {
        return repair(major, order, attempt -> new Rebuilding(attempt).rebuild());
    }

    /** After rows have left a dataset: those that refer to them are orphans again. */
    public List<Rebuilt> rebuildDescendants(String dataset, Order order) {
        return relatives.descendantsOf(dataset).stream()
                .filter(child -> !child.equals(dataset))
                .flatMap(child -> relatives.liveMajorsOf(child).stream())
                .flatMap(major -> repair(major, order, attempt -> new Rebuilding(attempt, true).rebuild()).stream())
                .toList();
    }

    /** Takes a batch out of the major's tables, if it is in them. */
    public Optional<Rebuilt> revert(LiveMajor major, long batchId, Order order) {
        LiveMajor standing = standing(major);
        Optional<Rebuilt> reverted = attempt(
                standing, order, attempt -> attempt.recorded(batchId).flatMap(new Rebuilding(attempt)::withdraw));
        if (!standing.equals(major)) {
            // It may be this batch that kept the table from the version in force.
            conform(major, order);
        }
        return reverted;
    }

    /** How many keys, or rows where there is no key, {@link #expire} would take from silver with the batches. */
    public long keysToExpire(LiveMajor major, long batchId, Order order) {
        return attempt(standing(major), order, attempt -> new Rebuilding(attempt).keysToExpire(batchId));
    }

    /** Takes out of the major's tables the batches up to this one, and the rows that retention has taken from bronze. */
    public Optional<Rebuilt> expire(LiveMajor major, long batchId, Order order) {
        return attempt(standing(major), order, attempt -> new Rebuilding(attempt).expire(batchId));
    }

    /** Builds the major's tables again without whoever has been erased, and deletes their other versions and files. */
    public Optional<Rebuilt> erase(LiveMajor major, Order order, Consumer<Tidied> removed) {
        return attempt(standing(major), order, attempt -> new Rebuilding(attempt).erase(removed));
    }

    /** Deletes old versions and stray files, and compacts. */
    public List<Tidied> tidy(LiveMajor major, Cleanup cleanup, Order order) {
        return maintenance(standing(major), order).run(cleanup);
    }

    /** Mends what an earlier release has stored of the tables' metadata. */
    public void upgrade(LiveMajor major, Order order) {
        maintenance(major, order).upgrade();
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
        return repair(major, order, attempt -> Optional.of(new Replaying(attempt).all()));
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
                                standing(major),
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

    /**
     * What {@link #conform} would do under a version that is not in force. It publishes nothing.
     *
     * @param others the versions that would come into force with it
     * @param since the rows that arrived before it may leave; null if none may
     */
    public Preview preview(LiveMajor proposed, List<LiveMajor> others, @Nullable Instant since, Order order) {
        return preview(proposed, others, since, null, order);
    }

    /** The same, and a trial keeps the tables. */
    public Preview preview(
            LiveMajor proposed, List<LiveMajor> others, @Nullable Instant since, @Nullable String trial, Order order) {
        return proposals().preview(proposed, others, since, trial, order);
    }

    /**
     * Builds a major in a trial from the parents that the trial has, if that moves any of its rows or the trial has it already.
     *
     * @param others the versions that are tried with it
     */
    public Preview follow(LiveMajor child, List<LiveMajor> others, String trial, Order order) {
        return proposals().follow(child, others, trial, order);
    }

    private Proposals proposals() {
        return new Proposals(this, lake, relatives);
    }

    /** It publishes nothing. */
    public Reliance reliance(LiveMajor major, Order order) {
        return attempt(major, order, attempt -> new OtherMajors(attempt).reliance());
    }

    Optional<Verdict> verdictOn(LiveMajor major, long batchId) {
        return ledger.find(major.dataset().name(), major.version().major(), batchId);
    }

    Relatives relatives() {
        return relatives;
    }

    /** As judging a batch would. */
    void conformIfBehind(LiveMajor major, Order order) {
        if (!attempt(major, order, Attempt::isUnderCurrentContract)) {
            relatives.yieldToRollout(major);
            conform(major, order);
        }
    }

    /** Records a verdict that keeps a batch out for no fault of its rows. */
    void holdBack(LiveMajor major, Verdict held, Order order) {
        attempt(standing(major), order, attempt -> {
            attempt.clearRejects(held.batchId());
            attempt.publishRejects(List.of(held));
            return held;
        });
    }

    void compactIfDue(LiveMajor major, Order order) {
        if (major.tables().stream().anyMatch(this::isCompactionDue)) {
            maintenance(standing(major), order).autoCompact();
        }
    }

    private boolean isCompactionDue(TableName table) {
        try (TableTransaction transaction = lake.begin(table)) {
            return TableMaintenance.isCompactionDue(transaction);
        }
    }

    private Verdict judge(LiveMajor major, BronzeBatch batch, Order order, IfBlocked ifBlocked) {
        Judged judged = attempt(
                        major,
                        order,
                        attempt -> attempt.isUnderCurrentContract()
                                ? Optional.of(Judged.by(attempt, batch, ifBlocked, List.of()))
                                : Optional.<Judged>empty())
                .orElseGet(() -> {
                    relatives.yieldToRollout(major);
                    List<Check> unmet = conform(major, order)
                            .filter(Rebuilt::blocked)
                            .map(Rebuilt::checks)
                            .orElse(List.of());
                    Optional<LeftBehind> behind = LeftBehind.find(lake, relatives, major);
                    List<Check> told =
                            behind.map(table -> List.of(table.warning(unmet))).orElse(unmet);
                    return attempt(
                            behind.map(LeftBehind::standing).orElse(major),
                            order,
                            attempt -> Judged.by(attempt, batch, ifBlocked, told));
                });
        if (judged.compactionIsDue() && release.isEmpty()) {
            maintenance(standing(major), order).autoCompact();
        }
        return judged.verdict();
    }

    /** A rebuild under the version in force does the work of any repair. */
    private Optional<Rebuilt> repair(LiveMajor major, Order order, Function<Attempt, Optional<Rebuilt>> work) {
        Optional<Rebuilt> conformed = conform(major, order);
        if (conformed.isEmpty()) {
            return attempt(major, order, work);
        }
        return LeftBehind.find(lake, relatives, major)
                .flatMap(table -> attempt(table.standing(), order, work)
                        .map(done -> table.warned(done, conformed.get().checks())))
                .or(() -> conformed);
    }

    private LiveMajor standing(LiveMajor major) {
        return LeftBehind.find(lake, relatives, major).map(LeftBehind::standing).orElse(major);
    }

    private TableMaintenance maintenance(LiveMajor major, Order order) {
        LockedTables locked = new LockedTables() {
            @Override
            public Lake lake() {
                return lake;
            }

            @Override
            public <T> T withLock(BiFunction<List<TableTransaction>, Commit, T> work) {
                return attempt(
                        major,
                        order,
                        attempt -> work.apply(
                                attempt.tables().stream()
                                        .filter(table -> attempt.isUnderCurrentContract()
                                                && table.base().isPresent())
                                        .toList(),
                                attempt::commitMaintenance));
            }
        };
        return new TableMaintenance(locked, engine, order.cancellation());
    }

    <T> T attempt(LiveMajor major, Order order, Function<Attempt, T> change) {
        if (release.filter(tables -> !tables.contains(major.silver())).isPresent()) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED, "The contract of " + major.silver() + " changed while this run waited.");
        }
        return new FileCheck(lake, engine, order.cancellation())
                .diagnosing(
                        () -> tablesReadFor(major),
                        () -> locks.withLock(major.silver(), order.cancellation(), () -> {
                            // A parent's major may have been published or retired while this waited for the lock.
                            relatives.forget();
                            try (Attempt attempt = new Attempt(lake, engine, ledger, relatives, major, order)) {
                                return change.apply(attempt);
                            } finally {
                                // A major or a foreign key that came meanwhile has not seen this change.
                                relatives.forget();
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
