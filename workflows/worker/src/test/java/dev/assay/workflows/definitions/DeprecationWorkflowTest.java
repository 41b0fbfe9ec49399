package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.contracts.model.Span;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Deprecation;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.RegistryActivities.Notice;
import dev.assay.workflows.api.SilverActivities;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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

    public final class FakeRegistry implements RegistryActivities {
        final Set<String> events = new CopyOnWriteArraySet<>();
        volatile Notice notice =
                new Notice(TimeSkipping.START, Span.parse("P3M").after(TimeSkipping.START));
        volatile boolean inUse;

        @Override
        public Notice noticeOf(DatasetMajor major) {
            return notice;
        }

        @Override
        public void remindConsumers(DatasetMajor major, Instant due) {
            events.add("reminder " + today());
        }

        @Override
        public boolean retireIfUnused(DatasetMajor major, Instant now) {
            events.add((inUse ? "overdue " : "retired ") + today());
            notice = inUse ? notice : null;
            return !inUse;
        }

        @Override
        public List<String> reportModels(List<ModelOutcome> models) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<PlannedModel> planEveryModel(List<String> datasets) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<PlannedModel> planErasure(List<String> datasets, List<TableName> models) {
            return List.of();
        }

        @Override
        public void forgetExamples(List<String> datasets) {}

        @Override
        public Inventory inventory() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Report reportSilver(SilverActivities.Changes changes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<PlannedModel> planModels(List<String> datasets, List<TableName> models) {
            throw new UnsupportedOperationException();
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
