package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Released;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Refresh;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowStub;
import io.temporal.common.converter.EncodedValues;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many models, with more to tell than fits into one of Temporal's payloads. */
class LargeRunsTest {
    private static final int MODELS = 610;
    private static final int LARGEST_PAYLOAD = 2 << 20;
    private static final Check WARNING =
            new Check("wordy", Check.Severity.WARNING, Check.Status.FAILED, null, "0", "x".repeat(4000), null);

    private final List<ModelOutcome> reported = new CopyOnWriteArrayList<>();

    public final class StandIn implements DynamicActivity {
        private final Object layers;

        StandIn(Object layers) {
            this.layers = layers;
        }

        @Override
        public Object execute(EncodedValues arguments) {
            return switch (Activity.getExecutionContext().getInfo().getActivityType()) {
                case "UnfinishedRenames" -> List.of();
                case "LayersToBuild" -> layers;
                case "ConformSilver" -> new Changes(List.of(), List.of());
                case "ReleaseModels" ->
                    Released.of(
                            "release-7",
                            IntStream.range(0, MODELS)
                                    .mapToObj(n -> build(model(n)))
                                    .toList());
                case "ReportModels" -> {
                    reported.addAll(List.of(arguments.get(0, ModelOutcome[].class)));
                    yield List.of("owner");
                }
                default -> null;
            };
        }

        private ModelOutcome build(TableName table) {
            ModelOutcome.Status status =
                    table.equals(model(MODELS - 1)) ? ModelOutcome.Status.BLOCKED : ModelOutcome.Status.BUILT;
            return new ModelOutcome(table, status, 1L, null, 1L, List.of(WARNING), List.of(), null, null);
        }
    }

    /** The limit only keeps a hang from stopping the build. */
    @Test
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theRecordHasEveryModelAndNoPayloadIsTooLarge() {
        try (TimeSkipping time = stack(List.of(Layer.GOLD))) {
            Refresh refresh = time.workflow(Refresh.class);
            Outcome result = refresh.run(new RefreshRequest(
                    IntStream.range(0, 20).mapToObj(n -> "d" + n).toList(), List.of(model(0))));

            assertThat(result.release()).isEqualTo("release-7");
            assertThat(reported).hasSize(MODELS);
            assertThat(time.recorded.models()).hasSize(MODELS);
            assertThat(Json.write(time.recorded).length()).isGreaterThan(LARGEST_PAYLOAD);
            assertThat(result.status()).isEqualTo(Run.Status.BLOCKED);
            assertThat(result.models().get(0).table()).isEqualTo(model(MODELS - 1));
            String id = WorkflowStub.fromTyped(refresh).getExecution().getWorkflowId();
            assertThat(time.temporal.getWorkflowClient().fetchHistory(id).getEvents())
                    .allMatch(event -> event.getSerializedSize() < LARGEST_PAYLOAD / 4);
        }
    }

    @Test
    void anAnswerThatCannotBeReadFailsTheRunWithItsCause() {
        try (TimeSkipping time = stack("no plan")) {
            assertThatThrownBy(() -> time.workflow(Refresh.class).run(new RefreshRequest(List.of(), List.of(model(0)))))
                    .isInstanceOf(WorkflowFailedException.class);

            assertThat(time.recorded.error().code()).isEqualTo("BAD_REPLY");
            assertThat(time.recorded.error().detail()).contains("gold step", "Cannot");
        }
    }

    private TimeSkipping stack(Object layers) {
        StandIn services = new StandIn(layers);
        return TimeSkipping.withOneFake(services);
    }

    private static TableName model(int number) {
        return TableName.parse("gold.m" + number);
    }
}
