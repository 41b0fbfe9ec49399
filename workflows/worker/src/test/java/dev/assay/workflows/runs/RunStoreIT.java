package dev.assay.workflows.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Rename;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.TestClock;
import dev.assay.kit.config.TestConfig;
import dev.assay.kit.database.TestDatabase;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunStoreIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.WORKFLOWS);

    @Test
    void aDeliverysRunIsListedUnderTheNewNameOfItsDataset() {
        RunStore runs = new RunStore(DATABASE.jdbi(), new TestClock(), TestConfig.of(Map.of()), null);
        String request = Json.write(DeliverRequest.first("d", List.of("home", "kid", "kids"), "kid"));
        runs.recordStart(new Journal.Start("run", Run.Kind.DELIVER, request, null, null));

        runs.renameRuns(new Rename(1, TableName.bronze("kid"), TableName.bronze("child"), List.of(1)));

        assertThat(runs.list("kid", false, false, 9, null).items()).isEmpty();
        assertThat(runs.list("child", false, false, 9, null).items())
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.datasets()).containsExactly("child", "home", "kids");
                    assertThat(run.delivery().source()).isEqualTo("kid");
                });
    }

    @Test
    void theAgeOfTheOldestUnfinishedRunIsAMetric() {
        TestClock clock = new TestClock();
        MeterRegistry meters = new SimpleMeterRegistry();
        OldestRun oldest = new OldestRun(DATABASE.jdbi(), clock, meters);
        RunStore runs = new RunStore(DATABASE.jdbi(), clock, TestConfig.of(Map.of()), null);
        Gauge age = meters.get("assay.oldest.unfinished.run.seconds").gauge();
        runs.recordStart(new Journal.Start("run", Run.Kind.MAINTAIN, "{}", null, null));

        oldest.find();
        clock.advance(Duration.ofHours(1));
        assertThat(age.value()).isEqualTo(3600);

        runs.abandon("run", Outcome.NOT_BEGUN);
        oldest.find();
        assertThat(age.value()).isZero();
    }
}
