package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import org.jdbi.v3.core.Jdbi;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class AuditLogTest {
    private final AuditLog log = new AuditLog(Jdbi.create(() -> {
        throw new SQLException("terminating connection", "57P01");
    }));

    @Test
    void withoutPostgresNoChangeBeginsButOneThatIsDoneKeepsItsAnswer() {
        assertThatThrownBy(() -> log.begin(TestAccess.as(() -> AccessRole.ENGINEER).caller(), "POST /v1/batches"))
                .hasRootCauseInstanceOf(SQLException.class);
        assertThatNoException().isThrownBy(() -> log.end(1, 202, "run r"));
    }
}
