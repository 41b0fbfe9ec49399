package dev.assay.api.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    private static Check failed(BigDecimal value, String expected) {
        return new Check("c", Check.Severity.ERROR, Check.Status.FAILED, value, expected, null, null);
    }

    @ParameterizedTest
    @CsvSource({
        "at most 20, 35, 38, true",
        "at most 20, 35, 21, true",
        "at most 20, 35, 3500, false",
        "at least 100, 90, 99, true",
        "at least 100, 50, 99, true",
        "at least 100, 90, 0, false",
        "0, 7, 2, true",
        "0, 1, 2, false",
        "0, 7, -900, false",
        "from 5 to 9, 10, 1, false",
        "new rows, , , true",
        "0, , 4, false",
        "0, 4, , false"
    })
    void aRetryAcceptsWhatItsRunShowedAndNothingMuchWorse(
            String expected, BigDecimal shown, BigDecimal now, boolean accepted) {
        Acceptance byName = new Acceptance(List.of("c"), "meant");

        Check check = failed(now, expected).under(byName.of(List.of(failed(shown, expected))));

        assertThat(check.blocks()).isEqualTo(!accepted);
        assertThat(check.summary().contains("what was accepted had")).isEqualTo(!accepted);
        assertThat(failed(now, expected).under(byName).blocks()).isFalse();
    }
}
