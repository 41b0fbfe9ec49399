package dev.assay.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaGuardTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "@SUM(1)", "+49 151", "-1+1", "-", "\t=1", "\r=1", " =1", "＝1", "'=1"})
    void whatBeginsLikeAFormulaGetsAnApostrophe(String text) {
        assertThat(FormulaGuard.guard(text)).isEqualTo("'" + text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a=1", "-5", "-1,099.14", "-1e-3", "'tis", "'", "a@x.org"})
    void otherTextIsLeftAloneBothWays(String text) {
        assertThat(FormulaGuard.guard(text)).isEqualTo(text);
        assertThat(FormulaGuard.unguard(text)).isEqualTo(text);
    }

    @Test
    void anyTextComesBackAsItWas() {
        Random random = new Random(1);
        String letters = "''=-+@ \t1e.a";
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(6), 0, letters.length())
                    .mapToObj(at -> letters.substring(at, at + 1))
                    .collect(Collectors.joining());
            assertThat(FormulaGuard.unguard(FormulaGuard.guard(text))).isEqualTo(text);
        }
    }
}
