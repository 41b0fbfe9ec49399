package dev.assay.kit.lake;

import dev.assay.contracts.model.Span;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.maintenance.Cleanup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long the operator has things kept. */
@Singleton
public class Retention {
    private final Clock clock;
    private final ServiceConfig config;

    Retention(Clock clock, ServiceConfig config) {
        this.clock = clock;
        this.config = config;
    }

    public Cleanup cleanup(boolean dryRun) {
        return new Cleanup(layer -> config.keep().versionsOf(layer).before(clock.instant()), dryRun);
    }

    public Optional<Instant> originalsBefore() {
        return config.keep().originals().map(span -> span.before(clock.instant()));
    }

    /** @param promised a contract's retention */
    public Optional<Instant> rowsBefore(@Nullable String promised) {
        return Optional.ofNullable(promised)
                .filter(any -> config.expireRows())
                .flatMap(Span::tryParse)
                .map(span -> span.before(clock.instant()));
    }
}
