package dev.assay.silver.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Delimited text that departs from RFC 4180 is read as it was meant, or the cause is named. */
class QuotesTest {
    private static final String HEADER = "id,title,qty\n";
    private static final String STRAY = "1,\"Night mix,4\n2,plain,9\n3,single 12\",2\n";

    @TempDir
    Path folder;

    private TestLake lake(String... settings) {
        return new TestLake(folder)
                .contract(
                        "1.0.0",
                        Stream.concat(Stream.of(settings), Stream.of("maxRejectedPercent: 100"))
                                .toList(),
                        "name: id, logicalType: string",
                        "name: title, logicalType: string",
                        "name: qty, logicalType: string");
    }

    private static List<String> rows(TestLake lake) {
        return lake.rows("SELECT id, title, qty FROM silver.t_v1 ORDER BY _batch_id, _row");
    }

    static Stream<Arguments> read() {
        return Stream.of(
                reads("", HEADER + "1,\"Blue\" live album,4", "1|\"Blue\" live album|4"),
                reads("", HEADER + "1,bolt,4,\n2,nut,5,,\n3,pin,6", "1|bolt|4", "2|nut|5", "3|pin|6"),
                reads("", "id,title,qty,\n1,bolt,4\n2,nut,5,", "1|bolt|4", "2|nut|5"),
                reads("", HEADER + "1,\"-1,099.14\" ,\"CNY\"\t", "1|-1,099.14|CNY"),
                reads("", HEADER + "1,  \"a,b\"  ,4", "1|a,b|4"),
                reads("", HEADER + "1,\"C:\\dir\\\",4", "1|C:\\dir\\|4"),
                reads("", "id,title\n1,\"12 High Street\nLeeds, UK\"", "1|12 High Street\nLeeds, UK|NULL"),
                reads("quote: none", HEADER + STRAY, "1|\"Night mix|4", "2|plain|9", "3|single 12\"|2"),
                reads("quote: '\"'", HEADER + STRAY, "1|Night mix,4\n2,plain,9\n3,single 12|2"),
                reads("quote: \"'\"", HEADER + "1,'it''s, \"x\"',''", "1|it's, \"x\"|"),
                reads(
                        "escape: '\\'",
                        HEADER + "1,\"the \\\"big\\\", \\\\ \\d\\\"\",a\\b",
                        "1|the \"big\", \\ \\d\"|a\\b"),
                reads("escape: none", HEADER + "1,\"the \"big\" box\",\"\"x\"\"", "1|the \"big\" box|\"x\""),
                reads("quote: none ~ escape: '\\'", HEADER + "1,a\\,b\\nc\\\\,\\N", "1|a,b\nc\\|\\N"));
    }

    private static Arguments reads(String settings, String file, String... rows) {
        return Arguments.of(settings, file, List.of(rows));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("read")
    void itIsReadAsItWasMeant(String settings, String file, List<String> expected) {
        TestLake lake = settings.isEmpty() ? lake() : lake(settings.split(" ~ ", -1));
        assertThat(lake.load(file + "\n").rejections()).isEmpty();
        assertThat(rows(lake)).isEqualTo(expected);
    }

    @Test
    void quotesThatMayBeMeantOtherwiseRefuseTheFileAndNameTheSetting() {
        TestLake lake = lake();
        for (String file : List.of(
                (HEADER + STRAY).replace(',', '\t'), HEADER + STRAY, HEADER + "1,\"Night mix,4\n2,plain,9\"\n")) {
            assertThatThrownBy(() -> lake.land(file)).hasMessageContainingAll("row 1", "`quote`");
        }
        for (String cell : List.of("the \\\"big\\\" box", "5\\\"", "a\\\",b")) {
            assertThatThrownBy(() -> lake.land(HEADER + "0,x,1\n1,\"" + cell + "\",4\n"))
                    .hasMessageContainingAll("row 2", "`escape`");
        }
    }

    @Test
    void aStrayDelimiterIsNoEmptyLastCellWhereTheLastIsOftenEmpty() {
        TestLake lake = lake();
        assertThat(lake.load(HEADER + "1,200,\n2,1,200,\n3,300,\n").rejections())
                .map(Rejection::firstRow)
                .containsExactly(2L);
    }

    @Test
    void eachMalformedLineHasItsOwnReason() {
        TestLake lake = lake();
        Verdict verdict = lake.load(HEADER + "1,a\n2\n3,a,b,c\n4,\"the \"big\" box\",1\n5,a,\"open\n", """
                {"id": "1"}
                {"id": "é", "qty": }
                {"id": "2", "id": "3"}
                [1]
                {"id": "4"
                {"id": "5"} {}
                """);
        assertThat(lake.rows("SELECT replace(_reasons[1], 'malformed line: ', '') FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly(
                        "too few cells: 2, where the header has 3",
                        "too few cells: 1, where the header has 3",
                        "too many cells: 4, where the header has 3",
                        "cell 2 has a quote within its quotes; if the file does not double those, set `escape` to the"
                                + " character before them, or to none",
                        "the quote that opens cell 3 is not closed; if the file's quotes are plain text, set `quote` to none",
                        "it is not valid JSON at character 20",
                        "it has a key for the second time at character 13",
                        "it is JSON, but no object",
                        "its JSON breaks off at character 10",
                        "more follows its object at character 13");
        assertThat(verdict.rejections())
                .hasSize(9)
                .first()
                .isEqualTo(new Rejection(
                        null,
                        "malformed line: too few cells: 2, where the header has 3 (the others alike)",
                        2,
                        1,
                        null,
                        List.of()));
    }
}
