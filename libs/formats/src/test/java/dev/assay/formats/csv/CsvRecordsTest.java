package dev.assay.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordsTest {
    /** Each is one bit or one step away from a delimiter, a quote or a line end. */
    private static final String NEIGHBOURS = "a +-.:<!#}{\u000b\f\u000e\b\u007f";

    @ParameterizedTest
    @ValueSource(chars = {',', ';', '\t', '|'})
    void everyLineKeepsItsCellsWhereverItFallsInAWordOrABuffer(char delimiter) throws IOException {
        Random random = new Random(delimiter);
        List<List<String>> rows = new ArrayList<>();
        StringBuilder file = new StringBuilder();
        while (file.length() < 600_000) {
            List<String> cells = new ArrayList<>();
            for (int left = random.nextInt(2, 5); left > 0; left--) {
                String cell = text(random);
                boolean quoted = random.nextInt(20) == 0;
                cells.add(quoted ? cell + delimiter : cell);
                file.append(quoted ? '"' + cell + delimiter + '"' : cell);
                file.append(
                        left > 1 ? delimiter + "" : List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
            }
            rows.add(cells);
        }

        CsvRecords records =
                new CsvRecords(new ByteArrayInputStream(file.toString().getBytes(UTF_8)), Dialect.standard(delimiter));

        for (List<String> cells : rows) {
            assertThat(records.next()).isTrue();
            assertThat(records.width()).isEqualTo(cells.size());
            assertThat(records.cells()).isEqualTo(cells);
        }
        assertThat(records.next()).isFalse();
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder(random.nextInt(20) == 0 ? "¬" : "");
        random.ints(random.nextInt(12), 0, NEIGHBOURS.length()).forEach(i -> text.append(NEIGHBOURS.charAt(i)));
        return text.toString();
    }
}
