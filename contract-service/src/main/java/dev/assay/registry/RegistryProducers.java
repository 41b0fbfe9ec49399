package dev.assay.registry;

import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.DeliveryLog;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.planning.Planner;
import dev.assay.sources.DropRoots;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.jdbi.v3.core.Jdbi;

@Singleton
public class RegistryProducers {
    private final NotifySettings notify = NotifySettings.fromEnvironment(System.getenv());

    @Produces
    @Singleton
    Planner planner(EngineSettings engine, EngineRouter router) {
        return new Planner(engine, new Targets(notify), DropRoots.fromEnvironment(System.getenv()), router);
    }

    @Produces
    @Singleton
    DeliveryLog deliveryLog(Jdbi jdbi) {
        return new DeliveryLog(jdbi);
    }

    @Produces
    @Singleton
    @Startup
    Dispatcher dispatcher(Jdbi jdbi, Clock clock) {
        Dispatcher dispatcher = new Dispatcher(jdbi, notify, clock);
        dispatcher.start();
        return dispatcher;
    }

    void stop(@Disposes Dispatcher dispatcher) {
        dispatcher.close();
    }
}
