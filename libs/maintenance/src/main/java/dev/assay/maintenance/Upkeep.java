package dev.assay.maintenance;

import dev.assay.api.upkeep.Compacted;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.tables.Forgetting;
import dev.assay.tables.TableDraft;
import dev.assay.tables.TableUpgrade;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps tables that commit together small and quick. It gives up its turn after each step, so a load waits for one
 * step at most. A run has fewer steps than a load has attempts, should the two race all the same.
 */
public final class Upkeep {
    private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());
    private static final int STEPS = 6;

    private final Turn turn;
    private final Compaction compaction;
    private final FileCheck files;

    public Upkeep(Turn turn, Engine engine, Cancellation cancellation) {
        this.turn = turn;
        this.compaction = new Compaction(engine, cancellation);
        this.files = new FileCheck(turn.lake(), engine, cancellation);
    }

    public static boolean isFoldDue(TableDraft table) {
        return table.base().filter(base -> !Fold.of(base).isEmpty()).isPresent();
    }

    /** After a load, which has been published and must not fail for this: the next one tries again. */
    public void fold() {
        try {
            compact(compaction::fold);
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "Small files were not folded", e);
        }
    }

    /** Does nothing for tables that this release has made, or has upgraded before. */
    public void upgrade() {
        turn.take((drafts, commit) -> {
            List<TableDraft> due = drafts.stream()
                    .filter(draft -> draft.base().filter(TableUpgrade::isDue).isPresent())
                    .toList();
            due.forEach(TableUpgrade::stage);
            commit.of(due);
            return due;
        });
    }

    /** Deletes what a crash has left of versions that had personal data in the clear. */
    public void finishForgetting() {
        turn.take((drafts, commit) -> {
                    List<TableDraft> due =
                            drafts.stream().filter(Forgetting::isUnfinished).toList();
                    List<Forgetting> past =
                            due.stream().map(Forgetting::resumed).toList();
                    commit.of(due);
                    return past;
                })
                .forEach(Forgetting::finish);
    }

    /** Removes old versions, branches and stray files, and then compacts. One report for each table. */
    public List<Tidied> run(Function<Layer, Instant> replacedBefore, boolean dryRun) {
        List<TableName> tables = turn.take(
                (drafts, commit) -> drafts.stream().map(TableDraft::name).toList());
        List<Tidied> reports = files.diagnosing(() -> tables, () -> tidy(replacedBefore, dryRun));
        // A loss that no compaction has met is still told, while there are originals and backups to mend it from.
        files.requireAllThere(tables);
        return reports;
    }

    private List<Tidied> tidy(Function<Layer, Instant> replacedBefore, boolean dryRun) {
        List<Tidied> reports = new ArrayList<>(forget(replacedBefore, dryRun));
        if (dryRun) {
            List<TableVersion> tables = turn.take((drafts, commit) ->
                    drafts.stream().flatMap(draft -> draft.base().stream()).toList());
            tables.forEach(table -> reports.add(Tidied.of(table.name(), compaction.preview(table, STEPS))));
        } else {
            finishForgetting();
            upgrade();
            reports.addAll(compactInSteps());
        }
        Map<TableName, Tidied> sums = new LinkedHashMap<>();
        reports.forEach(report -> sums.merge(report.table(), report, Tidied::plus));
        return List.copyOf(sums.values());
    }

    /** A table whose files cannot be read holds up none of those that commit with it. Its error comes at the end. */
    private List<Tidied> compactInSteps() {
        Map<TableName, AssayException> failures = new LinkedHashMap<>();
        Function<TableDraft, Compacted> unlessItFails = draft -> {
            try {
                return failures.containsKey(draft.name()) ? Compacted.NOTHING : compaction.step(draft);
            } catch (AssayException e) {
                if (!FileCheck.mayComeOfDamage(e)) {
                    throw e;
                }
                draft.discardRows();
                failures.put(draft.name(), e);
                return Compacted.NOTHING;
            }
        };
        List<Tidied> reports = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            if (!reports.addAll(compact(unlessItFails))) {
                break;
            }
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
        return reports;
    }

    /** To find the garbage is to read every manifest that is kept, so that happens out of turn. */
    private List<Tidied> forget(Function<Layer, Instant> replacedBefore, boolean dryRun) {
        Function<List<TableDraft>, List<Forgetting>> past = drafts -> drafts.stream()
                .map(draft -> Forgetting.replacedBefore(
                        draft, replacedBefore.apply(draft.name().layer())))
                .toList();
        List<Tidied> expected = turn.take((drafts, commit) -> past.apply(drafts)).stream()
                .map(Forgetting::preview)
                .toList();
        if (dryRun || expected.stream().allMatch(Tidied::changesNothing)) {
            return expected;
        }
        List<Forgetting> published = turn.take((drafts, commit) -> {
            List<Forgetting> all = past.apply(drafts);
            commit.of(drafts);
            return all;
        });
        return published.stream().map(Forgetting::finish).toList();
    }

    /** Reports on the tables that changed. */
    private List<Tidied> compact(Function<TableDraft, Compacted> stage) {
        return turn.take((drafts, commit) -> {
            List<TableDraft> changed = new ArrayList<>();
            List<Tidied> reports = new ArrayList<>();
            for (TableDraft draft : drafts) {
                Compacted done = stage.apply(draft);
                if (!done.equals(Compacted.NOTHING)) {
                    changed.add(draft);
                    reports.add(Tidied.of(draft.name(), done));
                }
            }
            commit.of(changed);
            return reports;
        });
    }
}
