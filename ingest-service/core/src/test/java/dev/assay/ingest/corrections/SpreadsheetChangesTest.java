package dev.assay.ingest.corrections;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpreadsheetChangesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00123                | 123                  | loss
            10.50                | 10.5                 | loss
            10,50                | 10,5                 | loss
            +4917012345          | 4917012345           | loss
            4006381333931        | 4.00638E+12          | loss
            4006381333931123456  | 4006381333931120000  | loss
            3.14159265358979     | 3.141592654          | loss
            Müller               | MÃ¼ller              | loss
            Łódź                 | ?ód?                 | loss
            MARCH1               | 1-Mar                | loss
            -x                   | '#NAME?'             | loss
            03/04/2026           | 3/4/2026             | loss
            2026-03-04           | 04.03.26             | notation
            2026-03-04 22:15:30  | 3/4/2026 10:15 PM    | notation
            10.50                | 10,5                 | notation
            1,500.25             | 1500.25              | notation
            true                 | TRUE                 | notation
            1500                 | 150                  | edit
            15.00                | 1500                 | edit
            1234567891           | 1234567890           | edit
            12.345               | 12.35                | edit
            5                    | -5                   | edit
            2026-03-04           | 2026-04-03           | edit
            2026-03-04           | 3/5/2026             | edit
            2026-03-04 10:15:30  | 2026-03-04 10:15:31  | edit
            Paid                 | paid                 | edit
            7                    | ''                   | edit
            ''                   | 0                    | edit
            """)
    void aChangeIsToldFromAnEdit(String was, String now, String expected) {
        String found = SpreadsheetChanges.isLoss(was, now)
                ? "loss"
                : SpreadsheetChanges.isOtherNotation(was, now) ? "notation" : "edit";

        assertThat(found).isEqualTo(expected);
    }
}
