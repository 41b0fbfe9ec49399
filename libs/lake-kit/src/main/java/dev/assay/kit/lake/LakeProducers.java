package dev.assay.kit.lake;

import dev.assay.core.LockManager;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.sealing.Keyring;
import dev.assay.storage.Storage;
import dev.assay.tables.Lake;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import org.eclipse.microprofile.config.inject.ConfigProperty;

@Singleton
public class LakeProducers {
    /** Under the service's own role, so that PostgreSQL decides which layers it sees and which it writes. */
    @Produces
    @Singleton
    Lake lake(
            Storage storage,
            LockManager replicas,
            RegistryClient registry,
            @ConfigProperty(name = "quarkus.datasource.jdbc.url") String url,
            @ConfigProperty(name = "quarkus.datasource.username") String user,
            @ConfigProperty(name = "quarkus.datasource.password") String password) {
        return Lake.inPostgres(url, user, password, storage)
                .sharedBy(replicas)
                .checkingReusedNames(table -> TableMoves.requireWanted(table, registry.directory()));
    }

    @Produces
    @Singleton
    EngineSettings engineSettings(ServiceConfig config, Keyring keys, Storage storage) {
        return new EngineSettings(
                Path.of(System.getProperty("java.io.tmpdir")),
                config.engine().memoryLimit(),
                config.engine().timeLimit(),
                keys,
                storage::localFiles);
    }

    @Produces
    @Singleton
    EngineRouter router(EngineSettings settings) {
        return EngineRouter.fromEnvironment(System.getenv(), settings);
    }

    void stop(@Disposes EngineRouter router) {
        router.close();
    }

    @Produces
    @Singleton
    @Startup
    Engine engine(EngineSettings settings, EngineRouter router) {
        return new DuckDbEngine(settings, router).warmedUp();
    }
}
