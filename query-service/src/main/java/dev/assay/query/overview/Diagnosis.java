package dev.assay.query.overview;

import dev.assay.api.Problem;
import dev.assay.api.batches.Build;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.query.TableDescription;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.SourceStatus;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.query.overview.Health.Condition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds each table's health: its own trouble, else a broken promise, else the worst trouble of its inputs. */
final class Diagnosis {
    private final LakeState lake;
    private final Predicate<TableName> inDetail;
    private final Map<TableName, Health> known = new HashMap<>();

    /** @param inDetail whether the caller may see a table's runs, whose reasons can quote rows that were never published */
    Diagnosis(LakeState lake, Predicate<TableName> inDetail) {
        this.lake = lake;
        this.inDetail = inDetail;
    }

    Health of(TableName table) {
        Health health = known.get(table);
        if (health == null) {
            TableDescription described = Objects.requireNonNull(lake.tables().get(table));
            health = ofSource(table)
                    .or(() -> ofLoad(table))
                    .or(() -> ofModel(described))
                    .orElseGet(() -> withoutOwnTrouble(described));
            known.put(table, health);
        }
        return health;
    }

    private Optional<Health> ofSource(TableName table) {
        for (SourceStatus status : lake.sources()) {
            Problem problem = status.problem();
            if (problem != null
                    && table.layer() == Layer.BRONZE
                    && status.source().datasets().contains(table.name())) {
                String plain = "Its source " + status.source().name() + " cannot be read.";
                // The run of a source of several datasets is no one producer's.
                String runId = status.source().dataset() == null ? null : status.lastRunId();
                return trouble(table, Condition.FAILED, problem.detail(), plain, runId);
            }
        }
        return Optional.empty();
    }

    private Optional<Health> ofLoad(TableName table) {
        Run run = lake.datasetOf(table)
                .filter(dataset -> dataset.name().equals(table.stem()))
                .map(dataset -> lake.lastRuns().get(dataset.name()))
                .orElse(null);
        if (run != null
                && run.error() != null
                && run.step().label().equals(table.layer().label())) {
            return trouble(table, Condition.FAILED, run.error().detail(), "Its last load failed.", run.runId());
        }
        Verdict verdict = lake.verdicts().get(table);
        if (verdict != null && verdict.blocked()) {
            String batch = "Batch " + verdict.batchId() + " of " + verdict.dataset();
            return trouble(
                    table,
                    Condition.BLOCKED,
                    batch + ": " + verdict.blockedBecause() + ".",
                    batch + " was stopped by " + named(verdict.checks()) + ".",
                    verdict.runId());
        }
        if (run != null
                && run.rebuilt().stream().anyMatch(change -> change.table().equals(table) && change.blocked())) {
            String why = "A check stopped its " + run.kind().label() + ".";
            return trouble(table, Condition.BLOCKED, why, why, run.runId());
        }
        return Optional.empty();
    }

    private Optional<Health> ofModel(TableDescription model) {
        TableName table = model.table();
        if (model.held()) {
            String why = "It was rolled back, and no batch builds it until its project is applied again.";
            return trouble(table, Condition.HELD, why, why, null);
        }
        Build build = lake.builds().get(table);
        if (build == null) {
            return Optional.empty();
        }
        ModelOutcome outcome = build.outcome();
        return switch (outcome.status()) {
            case FAILED -> trouble(table, Condition.FAILED, outcome.reason(), "Its last build failed.", build.runId());
            case BLOCKED ->
                trouble(
                        table,
                        Condition.BLOCKED,
                        outcome.reason(),
                        "Its last build was stopped by " + named(outcome.checks()) + ".",
                        build.runId());
            default -> Optional.empty();
        };
    }

    private Health withoutOwnTrouble(TableDescription described) {
        TableName table = described.table();
        Optional<Health> upstream = lake.inputsOf(table.toString()).stream()
                .map(this::of)
                .filter(health -> health.origin() != null)
                .min(Comparator.comparing(Health::state));
        Freshness freshness = lake.freshness().get(table);
        if (freshness != null && freshness.breach() != null) {
            // A model that is late because an input is does not answer for it, even under a promise of its own.
            boolean answersForIt = freshness.deadline() != null
                    && freshness.deadline().promisedBy().equals(table)
                    && lake.datasetOf(table).isPresent();
            TableName origin =
                    upstream.filter(any -> !answersForIt).map(Health::origin).orElse(table);
            return new Health(Condition.STALE, freshness.breach().detail(), origin, null);
        }
        if (upstream.isPresent()) {
            Health cause = upstream.get();
            String why = "It may lack the newest data, because of " + cause.origin() + ".";
            return new Health(Condition.BEHIND, why, cause.origin(), cause.runId());
        }
        if (!lake.gaps().isEmpty()) {
            return Health.of(Condition.UNKNOWN);
        }
        return Health.of(described.rows() > 0 || described.view() ? Condition.HEALTHY : Condition.EMPTY);
    }

    private Optional<Health> trouble(
            TableName table, Condition state, @Nullable String detailed, String plain, @Nullable String runId) {
        return Optional.of(
                inDetail.test(table)
                        ? new Health(state, Objects.requireNonNullElse(detailed, plain), table, runId)
                        : new Health(state, plain, table, null));
    }

    private static String named(List<Check> checks) {
        String names = checks.stream()
                .filter(Check::blocks)
                .map(Check::name)
                .distinct()
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "a check" : "the check " + names;
    }
}
