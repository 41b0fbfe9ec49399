package dev.assay.kit.lake;

import dev.assay.contracts.model.Span;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.maintenance.Cleanup;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long the operator has things kept. Every setting is read at the start, so that a wrong one stops the service. */
@Singleton
@Startup
public class Retention {
    private static final String VERSIONS = "ASSAY_KEEP_VERSIONS";

    private final Clock clock;
    private final Map<Layer, Span> versions = new EnumMap<>(Layer.class);
    private final Optional<Span> originals = span("ASSAY_KEEP_ORIGINALS");
    private final boolean expiresRows = "true".equalsIgnoreCase(System.getenv("ASSAY_EXPIRE_ROWS"));

    Retention(Clock clock) {
        this.clock = clock;
        for (Layer layer : Layer.values()) {
            versions.put(
                    layer,
                    span(VERSIONS + "_" + layer.name())
                            .or(() -> span(VERSIONS))
                            .or(() -> Span.tryParse("P7D"))
                            .orElseThrow());
        }
    }

    public Cleanup cleanup(boolean dryRun) {
        return new Cleanup(layer -> Objects.requireNonNull(versions.get(layer)).before(clock.instant()), dryRun);
    }

    public Optional<Instant> originalsBefore() {
        return originals.map(span -> span.before(clock.instant()));
    }

    /** @param promised a contract's retention */
    public Optional<Instant> rowsBefore(@Nullable String promised) {
        return Optional.ofNullable(promised)
                .filter(any -> expiresRows)
                .flatMap(Span::tryParse)
                .map(span -> span.before(clock.instant()));
    }

    private static Optional<Span> span(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(text -> !text.isBlank())
                .map(text -> Span.tryParse(text)
                        .orElseThrow(() -> new AssayException(
                                ErrorCode.SETTING_INVALID,
                                name + " is \"" + text + "\", but it must be a length of time such as P30D.")));
    }
}
