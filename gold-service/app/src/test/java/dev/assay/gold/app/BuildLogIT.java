package dev.assay.gold.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Build;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.database.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BuildLogIT {
    private static final TableName REVENUE = new TableName(Layer.GOLD, "revenue");
    private static final TableName NAMESAKE = new TableName(Layer.PLATINUM, "revenue");

    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.GOLD);

    private final BuildLog log = new BuildLog(DATABASE.jdbi());

    @BeforeEach
    void build() {
        log.record("first", built(REVENUE, 1));
        log.record("first", built(NAMESAKE, 1));
        log.record("second", built(REVENUE, 2));
        log.record("third", failed());
    }

    @Test
    void aModelsBuildsAreListedFromTheNewestWithTheFailedOnes() {
        List<Build> page = log.list(REVENUE, Long.MAX_VALUE, 2);

        assertThat(page).map(Build::outcome).containsExactly(failed(), built(REVENUE, 2));
        assertThat(log.list(REVENUE, page.get(1).id(), 2)).map(Build::runId).containsExactly("first");
    }

    @Test
    void eachModelStandsAsItsLastBuildLeftIt() {
        assertThat(log.newest()).map(Build::outcome).containsExactlyInAnyOrder(failed(), built(NAMESAKE, 1));
        assertThat(log.stoppedAmong(List.of(REVENUE, NAMESAKE))).containsExactly(REVENUE);

        log.record("fourth", built(REVENUE, 3));
        assertThat(log.stoppedAmong(List.of(REVENUE, NAMESAKE))).isEmpty();
    }

    @Test
    void aPurgedModelTakesOnlyItsOwnBuildsAlong() {
        log.forget(REVENUE);

        assertThat(log.newest()).map(Build::outcome).containsExactly(built(NAMESAKE, 1));
    }

    @Test
    void oldBuildsGoButForEachModelsLastAndTheOneThatReadersSee() {
        log.record("fourth", failed());
        log.expire(Instant.now().minus(Duration.ofDays(1)));
        assertThat(log.list(REVENUE, Long.MAX_VALUE, 9)).hasSize(4);

        log.expire(Instant.now().plus(Duration.ofDays(1)));

        assertThat(log.list(REVENUE, Long.MAX_VALUE, 9)).map(Build::runId).containsExactly("fourth", "second");
        assertThat(log.list(NAMESAKE, Long.MAX_VALUE, 9)).hasSize(1);
    }

    private static ModelOutcome built(TableName model, long version) {
        return new ModelOutcome(model, ModelOutcome.Status.BUILT, 10L, null, version, List.of(), List.of(), null, null);
    }

    private static ModelOutcome failed() {
        return ModelOutcome.notBuilt(REVENUE, ModelOutcome.Status.FAILED, "Conversion Error");
    }
}
