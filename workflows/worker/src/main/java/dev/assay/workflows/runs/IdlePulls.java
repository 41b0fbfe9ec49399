package dev.assay.workflows.runs;

import dev.assay.kit.background.Chore;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jdbi.v3.core.Jdbi;

/** Of a source's scheduled runs that found nothing, keeps only the last on record: they would bury all others. */
@Singleton
@Startup
public class IdlePulls {
    private final Chore forgetting;

    IdlePulls(Jdbi jdbi) {
        this.forgetting = new Chore(
                "Forgetting idle runs of sources",
                Duration.ofSeconds(10),
                () -> jdbi.useHandle(handle -> handle.execute("""
                WITH idle AS (SELECT position, request ->> 'source' AS source, ended_at FROM runs
                              WHERE kind = 'PULL' AND outcome ->> 'status' = 'already_loaded' AND run_id LIKE 'source-%')
                DELETE FROM runs WHERE position IN (
                    SELECT position FROM idle
                    WHERE ended_at < now() - interval '10 seconds' AND position NOT IN (SELECT max(position) FROM idle GROUP BY source))
                """)));
    }

    @PreDestroy
    void stop() {
        forgetting.close();
    }
}
