package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.AuditEntry;
import dev.assay.api.access.Caller;
import dev.assay.core.AssayException;
import dev.assay.kit.outage.DatabaseOutage;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Who changed what. PostgreSQL lets a service add an entry and complete it once, and delete none that is recent. */
@Singleton
public class AuditLog {
    /** As provision.sql has it. */
    public static final Duration SHORTEST_RETENTION = Duration.ofDays(90);

    private static final Logger LOG = Logger.getLogger(AuditLog.class);

    private final Jdbi jdbi;

    public AuditLog(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    long begin(Caller caller, String request) {
        return jdbi.withHandle(handle -> handle.select(
                        "INSERT INTO access.audit (who, role, request) VALUES (?, ?, ?) RETURNING id",
                        caller.name(),
                        caller.role().name(),
                        request)
                .mapTo(Long.class)
                .one());
    }

    /** If PostgreSQL has gone away the entry stays open, as after a crash, and the caller still gets the answer. */
    void end(long id, int status, String detail) {
        try {
            jdbi.useHandle(handle -> handle.execute(
                    "UPDATE access.audit SET status = ?, detail = nullif(?, '') WHERE id = ?",
                    status,
                    detail.replace("\0", ""),
                    id));
        } catch (JdbiException e) {
            AssayException outage = DatabaseOutage.behind(e, "The audit log").orElseThrow(() -> e);
            LOG.warnf("Entry %d of the audit log lacks its status, %d. %s", id, status, outage.getMessage());
        }
    }

    /** Only contract-service may. */
    public void expire(Instant before) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM access.audit WHERE at < ?", before));
    }

    /** Newest first. Only contract-service sees the other services' entries. */
    public List<AuditEntry> list(long below, int limit) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM access.audit WHERE id < ? ORDER BY id DESC LIMIT ?", below, limit)
                .map((row, context) -> new AuditEntry(
                        row.getLong("id"),
                        row.getTimestamp("at").toInstant(),
                        row.getString("who"),
                        AccessRole.valueOf(row.getString("role")),
                        row.getString("request"),
                        row.getObject("status", Integer.class),
                        row.getString("detail")))
                .list());
    }
}
