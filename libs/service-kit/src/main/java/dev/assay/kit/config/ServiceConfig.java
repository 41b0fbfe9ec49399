package dev.assay.kit.config;

import dev.assay.contracts.model.Span;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A service's settings. {@code assay.lake.root} is set as {@code ASSAY_LAKE_ROOT}, and so on. */
@ConfigMapping(prefix = "assay")
public interface ServiceConfig {
    Service service();

    String schema();

    /** The first admin's; only contract-service is given it. */
    Optional<String> token();

    Oidc oidc();

    /** For a query. A model or a rule has {@link Engine#timeLimit}. */
    Duration queryTimeLimit();

    /** Not needed on S3. */
    @WithName("lake.root")
    Optional<Path> lakeRoot();

    @WithName("jaeger.url")
    Optional<URI> jaegerUrl();

    Urls urls();

    /** The front door as people reach it, if that is not as the services do. */
    Optional<URI> publicUrl();

    default URI urlForPeople() {
        return publicUrl().orElse(urls().query());
    }

    /** Only ingest-service is given it. */
    Optional<Path> masterKeyFile();

    /** Quarkus reads it too, and less strictly. */
    @WithDefault("false")
    @WithConverter(Values.Flag.class)
    boolean logJson();

    /** Whether rows go when their contract's retention ends. */
    @WithDefault("false")
    @WithConverter(Values.Flag.class)
    boolean expireRows();

    Keep keep();

    Max max();

    Temporal temporal();

    Tracing tracing();

    Engine engine();

    interface Urls {
        URI query();

        URI contract();

        URI ingest();

        URI silver();

        URI gold();

        URI workflows();

        default URI of(Service service) {
            return switch (service) {
                case QUERY -> query();
                case CONTRACT -> contract();
                case INGEST -> ingest();
                case SILVER -> silver();
                case GOLD -> gold();
                case WORKFLOWS -> workflows();
            };
        }
    }

    interface Keep {
        /** From when one was last applied. */
        @WithDefault("P7D")
        @WithConverter(Values.LengthOfTime.class)
        Span environments();

        /** From when a run or a build ended. */
        @WithDefault("P1Y")
        @WithConverter(Values.LengthOfTime.class)
        Span runs();

        @WithDefault("P1Y")
        @WithConverter(Values.LengthOfTime.class)
        Span notifications();

        @WithDefault("P3Y")
        @WithConverter(Values.LengthOfTime.class)
        Span audit();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> originals();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versions();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versionsBronze();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versionsSilver();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versionsQuarantine();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versionsGold();

        Optional<@WithConverter(Values.LengthOfTime.class) Span> versionsPlatinum();

        default Span versionsOf(Layer layer) {
            Optional<Span> own = switch (layer) {
                case BRONZE -> versionsBronze();
                case SILVER -> versionsSilver();
                case QUARANTINE -> versionsQuarantine();
                case GOLD -> versionsGold();
                case PLATINUM -> versionsPlatinum();
            };
            return own.or(this::versions).orElse(Span.parse("P7D"));
        }
    }

    /** How much work a service takes on. */
    interface Max {
        /** Uploads stream to disk, so their size is not a matter of memory. */
        @WithDefault("256G")
        MemorySize upload();

        @WithDefault("100")
        @WithConverter(Values.AtLeastOne.class)
        int backlog();

        @WithDefault("20")
        @WithConverter(Values.AtLeastOne.class)
        int datasetBacklog();

        @WithDefault("8")
        @WithConverter(Values.AtLeastOne.class)
        int queries();
    }

    interface Temporal {
        String address();

        String namespace();

        Optional<URI> uiUrl();

        /** Unless it is set, any of the settings below switches it on. */
        Optional<@WithConverter(Values.FlagOrNothing.class) Boolean> tls();

        Optional<Path> tlsCa();

        Optional<Path> tlsCertificate();

        Optional<Path> tlsKey();

        /** The name in the server's certificate, if it is not that of the address. */
        Optional<String> tlsServerName();

        Optional<String> apiKey();
    }

    interface Oidc {
        /** The issuer. */
        Optional<URI> url();

        String audience();

        @WithDefault("groups")
        String rolesClaim();
    }

    interface Tracing {
        Optional<URI> otlpUrl();

        Optional<URI> zipkinUrl();
    }

    interface Engine {
        /** For each job; what does not fit spills to disk. */
        String memoryLimit();

        /** How many activities a service runs at once. */
        @WithConverter(Values.AtLeastOne.class)
        int jobs();

        /** For one run of a user's SQL. */
        Duration timeLimit();
    }
}
