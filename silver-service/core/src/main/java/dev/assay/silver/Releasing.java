package dev.assay.silver;

import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import dev.assay.tables.Lake;
import dev.assay.tables.PendingRelease;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stages work on several majors and on their descendants, and publishes it in one step. */
record Releasing(SilverTables silver, Lake lake, Engine engine, VerdictLedger ledger, TableLocks locks) {
    <T> T run(List<LiveMajor> majors, Order order, Function<SilverRelease, T> work) {
        List<LiveMajor> all = withDescendants(majors);
        boolean rehearses = majors.stream().anyMatch(major -> hasRuleAbout(major, all));
        return locked(all, order, pending -> {
            try (PendingRelease rehearsal = lake.beginRelease(List.of())) {
                if (rehearses) {
                    stage(rehearsal, new PendingLedger(ledger), all, order.as(new Order.Pass.Rehearsal()), work);
                }
                PendingLedger verdicts = new PendingLedger(ledger);
                T result = stage(
                        pending,
                        verdicts,
                        all,
                        rehearses ? order.as(new Order.Pass.Final(rehearsal.lake())) : order,
                        work);
                order.cancellation().throwIfCancelled();
                pending.publish(order.runId());
                verdicts.flush();
                return result;
            }
        });
    }

    /** It publishes nothing. */
    <T> T rehearse(List<LiveMajor> majors, Order order, Function<SilverRelease, T> work) {
        return locked(
                majors,
                order,
                pending ->
                        stage(pending, new PendingLedger(ledger), majors, order.as(new Order.Pass.Rehearsal()), work));
    }

    private List<LiveMajor> withDescendants(List<LiveMajor> majors) {
        Relatives relatives = silver.relatives();
        return Stream.concat(
                        majors.stream(),
                        majors.stream()
                                .flatMap(major ->
                                        relatives.descendantsOf(major.dataset().name()).stream())
                                .distinct()
                                .flatMap(child -> relatives.liveMajorsOf(child).stream()))
                .toList();
    }

    private <T> T locked(List<LiveMajor> majors, Order order, Function<PendingRelease, T> work) {
        Set<TableName> tables = majors.stream().map(LiveMajor::silver).collect(Collectors.toSet());
        return locks.withLocks(tables, order.cancellation(), () -> {
            try (PendingRelease pending = lake.beginRelease(tables)) {
                // Outside the release, which would delete the files of a follower's change if it were discarded.
                tables.forEach(this::finishLastChange);
                return work.apply(pending);
            } finally {
                silver.relatives().forget();
            }
        });
    }

    private <T> T stage(
            PendingRelease pending,
            PendingLedger verdicts,
            List<LiveMajor> all,
            Order order,
            Function<SilverRelease, T> work) {
        return work.apply(
                new SilverRelease(silver.within(pending.lake(), verdicts, all), pending, verdicts, all, order));
    }

    /** Two may have rules about each other, and a parent about its child, so no order of the tables would do. */
    private boolean hasRuleAbout(LiveMajor major, List<LiveMajor> all) {
        return TableRules.ofDataset(major.silver(), major.dataset()).otherTables(engine).stream()
                .anyMatch(read -> all.stream()
                        .filter(other -> !other.silver().equals(major.silver()))
                        .flatMap(other -> other.tables().stream())
                        .anyMatch(table ->
                                table.equals(read) || table.unversioned().equals(read)));
    }

    private void finishLastChange(TableName table) {
        try (TableTransaction transaction = lake.begin(table)) {
            Attempt.finishLastChange(lake, ledger, transaction);
        }
    }
}
