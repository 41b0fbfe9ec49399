package dev.assay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class AnswerTest {
    @Test
    void theWorkloadHasItsKnownAnswersAtAMillionRows() {
        assertThat(Answer.expected(1_000_000).values())
                .containsExactly(
                        new Answer(980_000, 10_000, 7665, new BigDecimal("122522092.35")),
                        new Answer(985_000, 10_100, 7749, new BigDecimal("123140177.09")),
                        new Answer(985_000, 10_100, 7749, new BigDecimal("123142072.25")));
    }
}
