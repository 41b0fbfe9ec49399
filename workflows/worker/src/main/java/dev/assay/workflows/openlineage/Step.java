package dev.assay.workflows.openlineage;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.Run;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one table.
 *
 * @param written the tables that it changed, its own first
 * @param assertions what its checks found
 */
record Step(TableName table, boolean published, List<Written> written, List<Assertion> assertions) {

    /** @param rows null where they were not counted */
    record Written(TableName table, @Nullable Long rows) {}

    /** It holds no value of any row. */
    record Assertion(
            String name,
            boolean passed,
            boolean blocking,
            @Nullable String column,
            String expected,
            @Nullable String actual) {}

    /** A repeated load shows what an earlier run did, and has no steps for that. */
    static List<Step> of(Run run) {
        List<Verdict> given = run.verdicts().stream()
                .filter(verdict -> run.runId().equals(verdict.runId()))
                .filter(verdict -> verdict.status() == Verdict.Status.PUBLISHED || verdict.blocked())
                .toList();
        List<Step> steps = new ArrayList<>();
        BronzeBatch bronze = run.bronze();
        if (bronze != null && (run.verdicts().isEmpty() || !given.isEmpty())) {
            TableName table = TableName.bronze(bronze.dataset());
            // A retry may have found its batch in bronze already.
            Long rows = run.kind() == Run.Kind.RETRY ? null : bronze.rows();
            steps.add(new Step(table, true, List.of(new Written(table, rows)), List.of()));
        }
        if (run.delivery() != null) {
            given.stream().map(Step::inBronze).distinct().forEach(steps::add);
        }
        given.forEach(verdict -> steps.add(of(verdict)));
        run.rebuilt().forEach(rebuilt -> steps.add(of(rebuilt)));
        run.models().stream().flatMap(Step::of).forEach(steps::add);
        return steps;
    }

    /** Uncounted, since this run may be a retry that found the batch there. */
    private static Step inBronze(Verdict verdict) {
        TableName table = TableName.bronze(verdict.dataset());
        return new Step(table, true, List.of(new Written(table, null)), List.of());
    }

    private static Step of(Verdict verdict) {
        List<Written> written = new ArrayList<>();
        if (!verdict.blocked()) {
            written.add(new Written(
                    verdict.table(), verdict.rows().inserted() + verdict.rows().updated()));
        }
        if (verdict.rows().rejected() > 0) {
            written.add(
                    new Written(quarantineOf(verdict.table()), verdict.rows().rejected()));
        }
        Assertion batch = new Assertion(
                "batch accepted",
                !verdict.blocked(),
                true,
                null,
                "published",
                verdict.status().label());
        return new Step(
                verdict.table(),
                !verdict.blocked(),
                written,
                Stream.concat(Stream.of(batch), assertions(verdict.rejections(), verdict.checks()))
                        .toList());
    }

    private static Step of(Rebuilt rebuilt) {
        long rows = rebuilt.cause() == Rebuilt.Cause.REPLAY ? rebuilt.admitted() : rebuilt.rows();
        return new Step(
                rebuilt.table(),
                !rebuilt.blocked(),
                rebuilt.blocked()
                        ? List.of()
                        : List.of(new Written(rebuilt.table(), rows), new Written(quarantineOf(rebuilt.table()), null)),
                assertions(rebuilt.rejections(), rebuilt.checks()).toList());
    }

    private static Stream<Step> of(ModelOutcome model) {
        List<Assertion> gates = assertions(List.of(), model.checks()).toList();
        Step built = new Step(model.table(), true, List.of(new Written(model.table(), model.rows())), gates);
        return switch (model.status()) {
            case BUILT -> Stream.of(built);
            // Only a view has no count. It is never built, but without its step the graph would have a gap.
            case CURRENT -> model.rows() == null ? Stream.of(built) : Stream.empty();
            case BLOCKED, FAILED -> Stream.of(new Step(model.table(), false, List.of(), gates));
            default -> Stream.empty();
        };
    }

    private static Stream<Assertion> assertions(List<Rejection> rejections, List<Check> checks) {
        return Stream.concat(
                rejections.stream()
                        .map(rule -> new Assertion(
                                rule.reason(), false, false, rule.column(), "0", Long.toString(rule.rows()))),
                checks.stream()
                        .map(check -> new Assertion(
                                check.name(),
                                check.status() == Check.Status.PASSED,
                                check.severity() == Check.Severity.ERROR && check.status() != Check.Status.ACCEPTED,
                                null,
                                check.expected(),
                                check.value() == null ? null : check.value().toPlainString())));
    }

    private static TableName quarantineOf(TableName silver) {
        return new TableName(Layer.QUARANTINE, silver.name());
    }
}
