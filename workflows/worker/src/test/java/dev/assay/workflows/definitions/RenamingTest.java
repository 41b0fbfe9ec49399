package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Selection;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.workflows.api.Deliver;
import dev.assay.workflows.api.Promote;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.api.SilverActivities.Promotion;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.common.converter.EncodedValues;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RenamingTest {
    private final List<String> promoted = new CopyOnWriteArrayList<>();

    /** The dataset is renamed between the batch's two steps. */
    public final class StandIn implements DynamicActivity {
        @Override
        public Object execute(EncodedValues arguments) {
            return switch (Activity.getExecutionContext().getInfo().getActivityType()) {
                case "AppendToBronze" -> batchOf(promoted.isEmpty() ? "orders" : "sales");
                case "PromoteToSilver" -> {
                    promoted.add(arguments.get(0, Promotion.class).batch().dataset());
                    if (promoted.size() == 1) {
                        throw new AssayException(ErrorCode.RENAMED, "The dataset orders was renamed to sales.");
                    }
                    yield new Changes(List.of(), List.of());
                }
                case "AppendDelivery" -> List.of(new PromoteRequest(promoted.isEmpty() ? "orders" : "sales", 1));
                case "DeliverToSilver" -> {
                    promoted.add(arguments.get(0, String.class));
                    if (promoted.size() == 1) {
                        throw new AssayException(ErrorCode.RENAMED, "The dataset orders was renamed to sales.");
                    }
                    yield new Changes(List.of(), List.of());
                }
                default -> new RegistryActivities.Announced(List.of(), Selection.of(List.of(), List.of()), List.of());
            };
        }
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aBatchThatIsOnItsWayFollowsItsDataset() {
        StandIn services = new StandIn();
        try (TimeSkipping time = TimeSkipping.withOneFake(services)) {
            Outcome outcome = time.workflow(Promote.class).run(new PromoteRequest("orders", 1));

            assertThat(outcome.error()).isNull();
            assertThat(promoted).containsExactly("orders", "sales");
        }
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void soDoesADelivery() {
        StandIn services = new StandIn();
        try (TimeSkipping time = TimeSkipping.withOneFake(services)) {
            Outcome outcome = time.workflow(Deliver.class).run(DeliverRequest.first("d", List.of("orders"), null));

            assertThat(outcome.error()).isNull();
            assertThat(promoted).containsExactly("d", "d");
        }
    }

    private static Batch batchOf(String dataset) {
        Instant at = TimeSkipping.START;
        BronzeBatch bronze = new BronzeBatch(dataset, 1, at, "", 0, List.of(), List.of(), List.of(), Feed.UPLOAD, null);
        return new Batch(dataset, 1, "key", List.of(), at, at, Feed.UPLOAD, List.of(), bronze, null);
    }
}
