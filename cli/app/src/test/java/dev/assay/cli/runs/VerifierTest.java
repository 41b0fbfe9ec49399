package dev.assay.cli.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.maintenance.Verification;
import dev.assay.core.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerifierTest {
    @Test
    void aTableThatIsBehindFailsOnlyIfItHasNotMoved() {
        assertThat(Verifier.unlessCatchingUp(behind(4), List.of(behind(4))).failed())
                .isTrue();
        assertThat(Verifier.unlessCatchingUp(behind(5), List.of(behind(4))).failed())
                .isFalse();
    }

    private static Verification behind(long version) {
        return Verification.behind(TableName.parse("gold.m"), Verification.Subject.ROWS, version, "");
    }
}
