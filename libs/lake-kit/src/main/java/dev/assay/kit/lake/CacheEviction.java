package dev.assay.kit.lake;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.core.Zone;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.storage.S3Storage;
import dev.assay.storage.Storage;
import dev.assay.tables.Lake;
import dev.assay.tables.StaleCopies;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Optional;

/** On S3, keeps in the service's cache only the files that its tables still have. */
@Singleton
@Startup
public class CacheEviction {
    private final Optional<StaleCopies> copies;

    CacheEviction(Storage storage, ServiceConfig config, Instance<Lake> lake) {
        this.copies =
                storage instanceof S3Storage && !Zone.readBy(config.service()).isEmpty()
                        ? Optional.of(lake.get().staleCopies())
                        : Optional.empty();
    }

    @Scheduled(identity = "Dropping stale copies", every = "2s", concurrentExecution = SKIP)
    void drop() {
        copies.ifPresent(StaleCopies::drop);
    }
}
