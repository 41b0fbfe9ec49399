package dev.assay.kit.access;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.access.AccessRole;
import java.sql.SQLException;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class AuditLogTest {
    private final AuditLog log = new AuditLog(Jdbi.create(() -> {
        throw new SQLException("terminating connection", "57P01");
    }));

    @Test
    void withoutPostgresNoChangeBeginsButOneThatIsDoneKeepsItsAnswer() {
        assertThatThrownBy(
                        () -> log.begin(TestAccess.as(() -> AccessRole.ENGINEER).caller(), "POST /v1/batches"))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThatNoException().isThrownBy(() -> log.end(1, 202, "run r"));
    }
}
