package dev.assay.gold.app;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.kit.config.ServiceConfig;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;

@Singleton
public class BuildRetention {
    private final BuildLog log;
    private final Clock clock;
    private final ServiceConfig config;

    BuildRetention(BuildLog log, Clock clock, ServiceConfig config) {
        this.log = log;
        this.clock = clock;
        this.config = config;
    }

    @Scheduled(identity = "Deleting old builds", every = "1h", delayed = "1m", concurrentExecution = SKIP)
    void expire() {
        log.expire(config.keep().runs().before(clock.instant()));
    }
}
