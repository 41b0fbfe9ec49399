package dev.assay.registry.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Service;
import dev.assay.kit.TestClock;
import dev.assay.kit.access.AuditLog;
import dev.assay.kit.config.TestConfig;
import dev.assay.kit.database.TestDatabase;
import dev.assay.notifications.DeliveryLog;
import dev.assay.stack.DatabaseLogin;
import java.io.IOException;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RecordRetentionIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.CONTRACT);

    private static final String AUDITED = "SELECT request FROM access.audit ORDER BY at";

    @BeforeEach
    void audit() throws IOException {
        DATABASE.asAdministrator().useHandle(handle -> handle.execute("""
                TRUNCATE access.audit;
                INSERT INTO access.audit (at, service, who, role, request)
                SELECT now() - age::interval, 'assay_gold', 'admin', 'ADMIN', age
                FROM unnest(ARRAY['4 years', '2 years', '89 days']) AS age
                """));
    }

    @Test
    void eachKindOfRecordHasItsOwnRetentionAndAnOpenPeriodStays() {
        DATABASE.jdbi().useHandle(handle -> handle.execute("""
                INSERT INTO sla_periods (name, began_at, ended_at) VALUES
                    ('old', now() - interval '3 years', now() - interval '2 years'),
                    ('open', now() - interval '3 years', NULL),
                    ('recent', now() - interval '3 years', now());
                INSERT INTO notification_events VALUES ('old', '{}', now() - interval '2 years'), ('recent', '{}', now())
                """));

        retention(Map.of()).expire();

        assertThat(DATABASE.column(AUDITED)).containsExactly("2 years", "89 days");
        assertThat(DATABASE.column("SELECT name FROM sla_periods ORDER BY 1")).containsExactly("open", "recent");
        assertThat(DATABASE.column("SELECT id FROM notification_events")).containsExactly("recent");
    }

    @ParameterizedTest
    @EnumSource(Service.class)
    void noServiceCanDeleteARecentEntryOrMakeItLookOld(Service service) {
        DatabaseLogin login = DATABASE.login(service);
        try (Handle handle = Jdbi.open(login.jdbcUrl(), login.user(), login.password())) {
            assertThatThrownBy(() -> handle.execute("UPDATE access.audit SET at = '2000-01-01'"))
                    .hasMessageContaining("permission denied");
            if (service == Service.CONTRACT) {
                assertThat(handle.execute("DELETE FROM access.audit")).isEqualTo(2);
            } else {
                assertThatThrownBy(() -> handle.execute("DELETE FROM access.audit"))
                        .hasMessageContaining("permission denied");
            }
        }

        assertThat(DATABASE.column(AUDITED)).contains("89 days");
    }

    @Test
    void aRetentionThatPostgresWouldNotAllowIsRefused() {
        assertThatThrownBy(() -> retention(Map.of("ASSAY_KEEP_AUDIT", "P30D")))
                .hasMessageContainingAll("ASSAY_KEEP_AUDIT", "P90D");
    }

    private static RecordRetention retention(Map<String, String> variables) {
        Jdbi jdbi = DATABASE.jdbi();
        return new RecordRetention(
                jdbi, new DeliveryLog(jdbi), new AuditLog(jdbi), new TestClock(), TestConfig.of(variables));
    }
}
