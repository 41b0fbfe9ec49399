package dev.assay.workflows.openlineage;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.TableLineage;
import dev.assay.api.runs.Delivered;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.JobFacetsBuilder;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.OpenLineage.RunFacetsBuilder;
import io.openlineage.client.utils.UUIDUtils;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A run as OpenLineage events: one job for the whole, and below it one for each table and one for each table's checks.
 * With a single job, every input would seem to feed every output. Error messages may quote data, so none is sent.
 */
final class RunEvents {
    private static final OpenLineage SPEC = new OpenLineage(URI.create("urn:assay"));

    private final DatasetNames names;
    private final Supplier<Facts> facts;

    private record Job(
            String name, String type, @Nullable String sql, List<InputDataset> inputs, List<OutputDataset> outputs) {}

    RunEvents(DatasetNames names, Supplier<Facts> facts) {
        this.names = names;
        this.facts = facts;
    }

    RunEvent start(Run run) {
        return event(run, whole(run, List.of()), idOf(run, ""), EventType.START, facets(run));
    }

    /**
     * The steps' events, and last the end of the whole.
     *
     * @param request the workflow's input, as JSON
     */
    List<RunEvent> end(Run run, String request) {
        Datasets datasets = new Datasets(SPEC, names, facts.get());
        List<RunEvent> events = new ArrayList<>();
        for (Step step : Step.of(run)) {
            addChild(events, run, making(run, step, datasets), step.published());
            if (!step.assertions().isEmpty()) {
                List<InputDataset> checked = List.of(datasets.checked(step.table(), step.assertions()));
                addChild(
                        events,
                        run,
                        new Job(step.table() + ".checks", "TEST", null, checked, List.of()),
                        step.published());
            }
            historyOf(step, datasets).ifPresent(history -> addChild(events, run, making(run, history, datasets), true));
        }
        for (ModelOutcome model : run.models()) {
            copying(model, datasets).ifPresent(job -> addChild(events, run, job, true));
        }
        Job whole = whole(run, changedOutright(run, request, datasets));
        events.add(event(run, whole, idOf(run, ""), endOf(run), facets(run)));
        return events;
    }

    private static List<OutputDataset> changedOutright(Run run, String request, Datasets datasets) {
        if (run.kind() == Run.Kind.PURGE && run.status() == Run.Status.PUBLISHED) {
            return Json.read(request, PurgeRequest.class).tables().stream()
                    .map(table -> datasets.changed(table, LifecycleStateChange.DROP))
                    .toList();
        }
        // A rollback comes to the models only after its commit.
        return run.kind() == Run.Kind.ROLLBACK && !run.models().isEmpty()
                ? List.of(datasets.changed(
                        Json.read(request, RollbackRequest.class).table(), LifecycleStateChange.OVERWRITE))
                : List.of();
    }

    private static EventType endOf(Run run) {
        if (run.error() != null && run.error().code().equals(ErrorCode.CANCELLED.name())) {
            return EventType.ABORT;
        }
        return run.status() == Run.Status.FAILED || run.status() == Run.Status.BLOCKED
                ? EventType.FAIL
                : EventType.COMPLETE;
    }

    private static Job whole(Run run, List<OutputDataset> outputs) {
        String name = run.kind().label() + (run.dataset() == null ? "" : "." + run.dataset());
        return new Job(name, "WORKFLOW", null, List.of(), outputs);
    }

    private static Job making(Run run, Step step, Datasets datasets) {
        Optional<TableLineage> table = datasets.facts().lineageOf(step.table());
        List<InputDataset> inputs = step.table().layer() == Layer.BRONZE
                ? feedOf(run, step.table().name()).map(datasets::source).stream()
                        .toList()
                : table.stream()
                        .flatMap(found -> found.inputs().stream())
                        .map(datasets::input)
                        .toList();
        String sql = table.map(TableLineage::sql).orElse(null);
        return new Job(
                step.table().toString(),
                sql == null ? "TASK" : "MODEL",
                sql,
                inputs,
                step.written().stream().map(datasets::output).toList());
    }

    /** A copy that is behind catches up outside any run, and has its job with the next build. */
    private static Optional<Job> copying(ModelOutcome model, Datasets datasets) {
        List<OutputDataset> copies = model.copies().stream()
                .filter(copy -> model.status() == ModelOutcome.Status.BUILT && copy.state() == ServedCopy.State.CURRENT)
                .map(copy -> datasets.copy(copy.name()))
                .toList();
        return copies.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Job(model.table() + ".copy", "TASK", null, List.of(datasets.input(model.table())), copies));
    }

    private static Optional<DatasetFeed> feedOf(Run run, String dataset) {
        return Optional.ofNullable(run.bronze())
                .map(BronzeBatch::feed)
                .map(feed -> new DatasetFeed(dataset, feed.kind(), feed.source()))
                .or(() -> Optional.ofNullable(run.delivery())
                        .map(delivery -> new DatasetFeed(
                                dataset,
                                delivery.source() == null
                                        ? Feed.Kind.UPLOAD
                                        : delivery.changes() ? Feed.Kind.CHANGES : Feed.Kind.FOLDER,
                                delivery.source())));
    }

    /** A history is published with its silver table. */
    private static Optional<Step> historyOf(Step step, Datasets datasets) {
        return datasets.facts()
                .lineageOf(step.table())
                .map(TableLineage::dataset)
                .filter(dataset -> step.published() && step.table().layer() == Layer.SILVER)
                .flatMap(dataset -> datasets.facts()
                        .lineageOf(
                                TableName.history(dataset, step.table().major().orElseThrow()))
                        .filter(history -> dataset.equals(history.dataset())))
                .map(history ->
                        new Step(history.table(), true, List.of(new Step.Written(history.table(), null)), List.of()));
    }

    private void addChild(List<RunEvent> events, Run run, Job job, boolean succeeded) {
        // A run may work on one table twice.
        UUID id = idOf(run, job.name + "#" + events.size());
        Job bare = new Job(job.name, job.type, job.sql, List.of(), List.of());
        events.add(event(run, bare, id, EventType.START, childFacets(run)));
        events.add(event(run, job, id, succeeded ? EventType.COMPLETE : EventType.FAIL, childFacets(run)));
    }

    private RunEvent event(Run run, Job job, UUID id, EventType type, RunFacetsBuilder facets) {
        JobFacetsBuilder jobFacets = SPEC.newJobFacetsBuilder()
                .jobType(SPEC.newJobTypeJobFacetBuilder()
                        .processingType("BATCH")
                        .integration("ASSAY")
                        .jobType(job.type)
                        .build());
        if (job.sql != null) {
            jobFacets.sql(SPEC.newSQLJobFacetBuilder()
                    .query(job.sql)
                    .dialect("duckdb")
                    .build());
        }
        if (type == EventType.FAIL) {
            facets.errorMessage(SPEC.newErrorMessageRunFacetBuilder()
                    .message((run.error() == null
                                    ? run.status().label()
                                    : run.error().code()) + ": see `assay runs " + run.runId() + "`")
                    .programmingLanguage("JAVA")
                    .build());
        }
        Instant time = type == EventType.START ? run.startedAt() : Objects.requireNonNull(run.endedAt());
        return SPEC.newRunEventBuilder()
                .eventType(type)
                .eventTime(time.atZone(ZoneOffset.UTC))
                .run(SPEC.newRun(id, facets.build()))
                .job(SPEC.newJob(names.namespace(), job.name, jobFacets.build()))
                .inputs(job.inputs)
                .outputs(job.outputs)
                .build();
    }

    private RunFacetsBuilder childFacets(Run run) {
        return facets(run)
                .parent(SPEC.newParentRunFacet(
                        SPEC.newParentRunFacetRun(idOf(run, ""), null),
                        SPEC.newParentRunFacetJob(names.namespace(), whole(run, List.of()).name, null),
                        null));
    }

    private static RunFacetsBuilder facets(Run run) {
        Map<String, Optional<?>> tags = new TreeMap<>(Map.of(
                "run_id", Optional.of(run.runId()),
                "batch_id", Optional.ofNullable(run.batchId()),
                "delivery", Optional.ofNullable(run.delivery()).map(Delivered::id),
                "trace_id", Optional.ofNullable(run.traceId())));
        return SPEC.newRunFacetsBuilder()
                .tags(SPEC.newTagsRunFacet(tags.entrySet().stream()
                        .flatMap(tag -> tag.getValue().stream()
                                .map(value -> SPEC.newTagsRunFacetFields(tag.getKey(), value.toString(), "ASSAY")))
                        .toList()));
    }

    /** The same whenever it is worked out. A run's record gains a {@code ~} and a number if its id is taken again. */
    private static UUID idOf(Run run, String part) {
        String name = run.runId().replaceFirst("~[0-9]+$", "") + "/" + part;
        return UUIDUtils.generateStaticUUID(run.startedAt(), name.getBytes(StandardCharsets.UTF_8));
    }
}
