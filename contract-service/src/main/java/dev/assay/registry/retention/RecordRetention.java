package dev.assay.registry.retention;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.access.AuditLog;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.notifications.DeliveryLog;
import dev.assay.registry.freshness.SlaPeriods;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import org.jdbi.v3.core.Jdbi;

/** Deletes old notifications, periods of freshness and entries of the audit log. */
@Singleton
@Startup
public class RecordRetention {
    private final Jdbi jdbi;
    private final DeliveryLog notifications;
    private final AuditLog audit;
    private final Clock clock;
    private final ServiceConfig.Keep keep;

    RecordRetention(Jdbi jdbi, DeliveryLog notifications, AuditLog audit, Clock clock, ServiceConfig config) {
        this.jdbi = jdbi;
        this.notifications = notifications;
        this.audit = audit;
        this.clock = clock;
        this.keep = config.keep();
        if (keep.audit().averageLength().compareTo(AuditLog.SHORTEST_RETENTION) < 0) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "ASSAY_KEEP_AUDIT is %s, and PostgreSQL lets no service delete entries that are so recent. Set it to P%dD or more."
                            .formatted(keep.audit(), AuditLog.SHORTEST_RETENTION.toDays()));
        }
    }

    @Scheduled(identity = "Deleting old records", every = "1h", delayed = "1m", concurrentExecution = SKIP)
    void expire() {
        Instant now = clock.instant();
        notifications.expire(keep.notifications().before(now));
        jdbi.useHandle(handle -> new SlaPeriods(handle).expire(keep.runs().before(now)));
        audit.expire(keep.audit().before(now));
    }
}
