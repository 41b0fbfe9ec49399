package dev.assay.kit;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.client.ApiClient;
import dev.assay.core.Json;
import dev.assay.kit.access.ServiceToken;
import dev.assay.kit.config.ServiceConfig;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import io.quarkus.jackson.ObjectMapperCustomizer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;

/** The plain objects that every service needs. */
@Singleton
public class KitProducers implements ObjectMapperCustomizer {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Override
    public void customize(ObjectMapper mapper) {
        Json.configure(mapper);
    }

    /** In microseconds, so that a time is the same before and after PostgreSQL has stored it. */
    @Produces
    @Singleton
    Clock clock() {
        return Clock.tick(Clock.systemUTC(), Duration.ofNanos(1000));
    }

    @Produces
    @Singleton
    Jdbi jdbi(DataSource database) {
        return Jdbi.create(database);
    }

    /** Calls the other services, within the current trace. */
    @Produces
    @Singleton
    ApiClient services(ServiceConfig config, ServiceToken own, OpenTelemetry telemetry) {
        return new ApiClient(config.urls()::of, own.token(), PATIENCE, () -> {
            Map<String, String> headers = new HashMap<>();
            telemetry
                    .getPropagators()
                    .getTextMapPropagator()
                    .inject(Context.current(), headers, (carrier, name, value) -> headers.put(name, value));
            return headers;
        });
    }
}
