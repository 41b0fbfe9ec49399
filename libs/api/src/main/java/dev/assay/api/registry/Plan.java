package dev.assay.api.registry;

import dev.assay.api.batches.Preview;
import dev.assay.core.Finding;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What applying a project would do, or did.
 *
 * @param refused whether any finding is an error; then nothing is applied
 * @param runId the run that brings the tables up to date; null unless the project was applied
 */
public record Plan(
        boolean refused,
        List<Finding> findings,
        List<ContractStep> contracts,
        List<Step> models,
        List<Step> consumers,
        List<Step> sources,
        List<Renamed> renames,
        @Nullable String runId) {

    public enum Action implements Labelled {
        CREATE,
        UPDATE,
        /** A new major, beside the old one, which it deprecates. */
        NEW_MAJOR,
        /** It waits until the consumers acknowledge it. */
        REVIEW,
        UNCHANGED,
        REFUSE
    }

    /**
     * @param diff of a model's SQL, in the unified format; null unless its lines change
     * @param builds null unless it is a model's table whose SQL or contract changes
     * @param notes what holds for a model although its own files do not say so
     */
    public record Step(
            String name,
            Action action,
            @Nullable String diff,
            @Nullable Builds builds,
            List<String> notes) {
        public Step(String name, Action action) {
            this(name, action, null, null, List.of());
        }
    }

    /**
     * How a model will follow its inputs.
     *
     * @param whole why it is always built whole or, if it is incremental, when it is all the same
     */
    public record Builds(boolean incremental, List<String> whole) {}

    /**
     * @param from the version that it is compared with
     * @param previews what it would do to the stored rows
     */
    public record ContractStep(
            String id,
            String file,
            @Nullable String from,
            String version,
            Action action,
            String requiredBump,
            List<String> datasets,
            List<Impact> changes,
            List<Preview> previews) {}

    /** A dataset, or a model with its layer. */
    public record Renamed(String from, String to) {}

    /** One change, with the models and consumers that it reaches. */
    public record Impact(
            String bump,
            @Nullable String dataset,
            @Nullable String column,
            String description,
            List<TableName> models,
            List<String> consumers,
            List<Literal> literals) {}

    /** Where a model compares a column with an enum value that is being removed. */
    public record Literal(TableName model, String file, int line, String value) {}

    public Plan startedAs(String run) {
        return new Plan(refused, findings, contracts, models, consumers, sources, renames, run);
    }

    public Plan with(List<Finding> more) {
        return new Plan(
                refused || more.stream().anyMatch(Finding::refuses),
                Stream.concat(findings.stream(), more.stream()).toList(),
                contracts,
                models,
                consumers,
                sources,
                renames,
                runId);
    }
}
