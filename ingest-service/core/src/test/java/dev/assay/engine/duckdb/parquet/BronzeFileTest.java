package dev.assay.engine.duckdb.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.TableName;
import dev.assay.ingest.bronze.TestBronze;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes into a CSV file is what DuckDB and parquet-java read from bronze. */
class BronzeFileTest {
    private static final List<String> PIECES =
            List.of("a", "b", "7", "\"", "\"\"", ",", "\n", "\r", " ", "\\", "\u00e9", "\ud83d\ude00", "12345678");

    @TempDir
    Path folder;

    private final Random random = new Random(9);

    @ParameterizedTest
    @CsvSource({"1, 3", "9, 3", "5000, 6", "130000, 2", "40, 150000", "3, 900000"})
    void anyTextSurvivesWhereverARowGroupEnds(int rows, int mostPieces) {
        assertSurvive(
                rows,
                ',',
                List.of(
                        row -> "k" + row,
                        row -> text(mostPieces),
                        row -> random.nextInt(4) == 0 ? null : text(1),
                        row -> null,
                        row -> row % 1000 == 999 ? null : "same",
                        row -> random.nextBoolean() ? null : row + text(mostPieces)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 256, 257, 4096, 4097})
    void aDictionaryOfAnySizeKeepsItsValuesApart(int distinct) {
        assertSurvive(9000, ',', List.of(row -> "k", row -> "the same start, " + row % distinct + ", the same end"));
    }

    @ParameterizedTest
    @ValueSource(chars = {';', '\t', '1'})
    void theDelimiterMayBeAnyCharacter(char delimiter) {
        assertSurvive(30, delimiter, List.of(row -> "k" + row, row -> text(4)));
    }

    @Test
    void eachRowSaysWhereItCameFromAndALaterFileMayLackAColumn() {
        TestBronze lake = new TestBronze(folder).lenient("name: a, logicalType: string");
        lake.land("a,b\n1,2\n");
        lake.land("c,a\n3,4\n5,6,7\n");
        assertThat(lake.rows("SELECT a, b, c, _batch_id, _row, epoch(_ingested_at)::BIGINT % 60, _source, _raw"
                        + " FROM bronze.t ORDER BY _batch_id, _row"))
                .containsExactly(
                        "1|2|NULL|1|1|0|file1.csv|NULL",
                        "4|NULL|3|2|1|1|file1.csv|NULL",
                        "NULL|NULL|NULL|2|2|1|file1.csv|5,6,7");
        assertThat(lake.rows("SELECT a FROM bronze.t WHERE _batch_id = 2 AND _row = 1 AND c = '3' AND b IS NULL"))
                .containsExactly("4");
    }

    private String text(int mostPieces) {
        return random.ints(random.nextInt(mostPieces + 1), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private void assertSurvive(int rows, char delimiter, List<IntFunction<String>> columns) {
        List<String> names = IntStream.range(0, columns.size())
                .mapToObj(column -> "c" + (char) ('a' + column))
                .toList();
        StringBuilder csv = new StringBuilder(line(names, delimiter));
        List<String> expected = new ArrayList<>();
        for (int row = 1; row <= rows; row++) {
            int number = row;
            List<String> cells =
                    columns.stream().map(column -> column.apply(number)).toList();
            csv.append(line(cells, delimiter));
            expected.add(Stream.concat(Stream.of("" + row), cells.stream().map(cell -> cell == null ? "NULL" : cell))
                    .collect(Collectors.joining("|")));
        }
        TestBronze lake = new TestBronze(folder)
                .contract(
                        "1.0.0",
                        List.of("delimiter: \"" + delimiter + "\"", "quote: '\"'"),
                        "name: ca, logicalType: string");
        lake.land(csv.toString());
        assertThat(lake.rows("SELECT _row, " + String.join(", ", names) + " FROM bronze.t ORDER BY _row"))
                .isEqualTo(expected);
        assertThat(asParquetJavaReads(lake, names)).isEqualTo(expected);
    }

    private static List<String> asParquetJavaReads(TestBronze lake, List<String> names) {
        try {
            String path = lake.lake.get(TableName.bronze("t")).files().data().get(0);
            byte[] file = Files.readAllBytes(Path.of(path.replaceFirst("^file:", "")));
            List<String> rows = ParquetJava.cells(file, "_row");
            for (String name : names) {
                Iterator<String> cells = ParquetJava.cells(file, name).iterator();
                rows.replaceAll(row -> row + "|" + cells.next());
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String line(List<String> cells, char delimiter) {
        return cells.stream()
                .map(cell ->
                        cell == null ? "" : cell.matches("[a-z2-9]+") ? cell : '"' + cell.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining("" + delimiter, "", "\n"));
    }
}
