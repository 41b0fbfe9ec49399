package dev.assay.cli.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.client.WholeFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XlsxResultTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VARCHAR        | "=1+1"                        | text =1+1
            VARCHAR        | "007"                         | text 007
            VARCHAR        | " a "                         | 'text  a '
            VARCHAR        | "a\\u0001\\r_x0041_"          | text a_x0001__x000D__x005F_x0041_
            DECIMAL(18,2)  | 0.10                          | n 0.10
            BIGINT         | 999999999999999               | n 999999999999999
            BIGINT         | 1000000000000000              | text 1000000000000000
            DECIMAL(38,20) | 0.12345678901234567890        | text 0.12345678901234567890
            DOUBLE         | 0.30000000000000004           | text 0.30000000000000004
            DOUBLE         | 1e+300                        | n 1E+300
            DOUBLE         | "nan"                         | text nan
            BOOLEAN        | true                          | b 1
            DATE           | "2026-01-01"                  | n 46023.0
            DATE           | "1900-02-28"                  | text 1900-02-28
            DATE           | "infinity"                    | text infinity
            TIMESTAMP WITH TIME ZONE | "2026-01-01 18:00:00+00" | n 46023.75
            TIMESTAMP      | "2026-01-01 18:00:00.000001"  | text 2026-01-01 18:00:00.000001
            BIGINT[]       | [1,2]                         | text [1,2]
            """)
    void aCellKeepsItsValue(String type, String json, String expected) throws IOException {
        Path file = folder.resolve("x.xlsx");
        WholeFile.write(file, out -> XlsxResult.write(reply(type, "[" + json + "]"), out));

        try (ZipFile zip = new ZipFile(file.toFile())) {
            Matcher cell = Pattern.compile("<c r=\"A2\"[^>]* t=\"(\\w+)\"><v>([^<]*)</v>")
                    .matcher(part(zip, "worksheets/sheet1"));
            assertThat(cell.find()).isTrue();
            List<String> texts = Pattern.compile("<t xml:space=\"preserve\">([^<]*)</t>")
                    .matcher(part(zip, "sharedStrings"))
                    .results()
                    .map(text -> text.group(1))
                    .toList();
            assertThat(
                            cell.group(1).equals("s")
                                    ? "text " + texts.get(Integer.parseInt(cell.group(2)))
                                    : cell.group(1) + " " + cell.group(2))
                    .isEqualTo(expected);
        }
    }

    @Test
    void whatExcelCannotHoldIsRefusedAndTheOldFileStays() throws IOException {
        Path file = Files.writeString(folder.resolve("x.xlsx"), "old");
        Map<String, InputStream> replies = Map.of(
                "32,767 characters", reply("VARCHAR", "[\"" + "x".repeat(32_768) + "\"]"),
                "1,048,575 rows", reply("VARCHAR", "[null],".repeat(1_048_575) + "[null]"));

        replies.forEach((limit, reply) -> assertThatThrownBy(
                        () -> WholeFile.write(file, out -> XlsxResult.write(reply, out)))
                .hasMessageContaining(limit));

        assertThat(folder.toFile().list()).containsExactly("x.xlsx");
        assertThat(file).hasContent("old");
    }

    private static InputStream reply(String type, String rows) {
        return new ByteArrayInputStream("{\"columns\": [{\"name\": \"c\", \"type\": \"%s\"}], \"rows\": [%s]}"
                .formatted(type, rows)
                .getBytes(StandardCharsets.UTF_8));
    }

    private static String part(ZipFile zip, String name) throws IOException {
        return new String(
                zip.getInputStream(zip.getEntry("xl/" + name + ".xml")).readAllBytes(), StandardCharsets.UTF_8);
    }
}
