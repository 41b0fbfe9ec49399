package dev.assay.gold.app;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Verification;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.gold.serving.ServingCopies;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.tables.Lake;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;

/** Copies a release into PostgreSQL in the activity that builds it, and mends in the background what that leaves. */
@Singleton
public class Serving {
    private final ServingCopies copies;

    Serving(Jdbi jdbi, Lake lake, EngineSettings settings, RegistryClient registry) {
        this.copies = new ServingCopies(jdbi, lake, settings, registry::served);
    }

    /** Whatever the builds did: one that changed nothing may follow an attempt that died before its copy. */
    List<ModelOutcome> after(List<ModelOutcome> builds) {
        Map<TableName, ServedCopy> synced =
                copies.sync(builds.stream().map(ModelOutcome::table).toList(), ActivityGuard.cancellation());
        return builds.stream()
                .map(build -> build.served(ServingCopies.of(build.table(), synced)))
                .toList();
    }

    List<ServedCopy> sync(TableName table, Cancellation cancellation) {
        return copies.sync(table, cancellation);
    }

    List<Verification> verify(TableName table, Cancellation cancellation) {
        return copies.verify(table, cancellation);
    }

    List<ServedCopy> all() {
        return copies.all();
    }

    @Scheduled(identity = "Retrying serving copies", every = "2s", concurrentExecution = SKIP)
    void retryDue() {
        copies.retryDue();
    }

    @Scheduled(identity = "Checking serving copies", every = "1m", concurrentExecution = SKIP)
    void checkAll() {
        copies.sweep();
    }
}
