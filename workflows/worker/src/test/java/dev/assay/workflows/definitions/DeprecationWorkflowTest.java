package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.contracts.model.Span;
import dev.assay.core.Service;
import dev.assay.workflows.api.Deprecation;
import dev.assay.workflows.api.RegistryActivities.Notice;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import io.temporal.common.converter.EncodedValues;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A notice period of three months, from 15 January. */
class DeprecationWorkflowTest {
    private final FakeRegistry registry = new FakeRegistry();
    private final TimeSkipping time = new TimeSkipping(Map.of(Service.CONTRACT, registry));
    private final Deprecation workflow = time.workflow(Deprecation.class);

    public final class FakeRegistry implements DynamicActivity {
        final Set<String> events = new CopyOnWriteArraySet<>();
        volatile Notice notice =
                new Notice(TimeSkipping.START, Span.parse("P3M").after(TimeSkipping.START));
        volatile boolean inUse;

        @Override
        public Object execute(EncodedValues arguments) {
            return switch (Activity.getExecutionContext().getInfo().getActivityType()) {
                case "NoticeOf" -> notice;
                case "RemindConsumers" -> events.add("reminder " + today());
                case "RetireIfUnused" -> retireIfUnused();
                default -> throw new UnsupportedOperationException();
            };
        }

        private boolean retireIfUnused() {
            events.add((inUse ? "overdue " : "retired ") + today());
            notice = inUse ? notice : null;
            return !inUse;
        }

        private String today() {
            return time.now().toString().substring(5, 10);
        }
    }

    @BeforeEach
    void start() {
        WorkflowClient.start(workflow::run, new DatasetMajor("orders", 1));
    }

    @AfterEach
    void stop() {
        time.close();
    }

    private Set<String> eventsAtTheEnd() {
        WorkflowStub.fromTyped(workflow).getResult(Void.class);
        return registry.events;
    }

    @Test
    void itRemindsThreeTimesAndRetiresOnTheDay() {
        assertThat(eventsAtTheEnd())
                .containsExactly("reminder 03-01", "reminder 03-28", "reminder 04-10", "retired 04-15");
    }

    @Test
    void aMajorInUseOutlivesItsDateAndRetiresAsSoonAsItIsFree() {
        registry.inUse = true;
        time.temporal.sleep(Duration.ofDays(100));
        registry.inUse = false;
        workflow.lookAgain();
        assertThat(eventsAtTheEnd()).endsWith("overdue 04-15", "overdue 04-22", "retired 04-25");
    }

    @Test
    void anExtensionMovesTheRetirement() {
        time.temporal.sleep(Duration.ofDays(10));
        registry.notice = new Notice(TimeSkipping.START, Instant.parse("2026-08-03T00:00:00Z"));
        workflow.lookAgain();
        assertThat(eventsAtTheEnd())
                .containsExactly("reminder 04-25", "reminder 06-24", "reminder 07-24", "retired 08-03");
    }

    @Test
    void aCancellationEndsItWithoutRetiring() {
        time.temporal.sleep(Duration.ofDays(50));
        registry.notice = null;
        workflow.lookAgain();
        assertThat(eventsAtTheEnd()).containsExactly("reminder 03-01");
    }
}
