package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The limits of docs/reference/input.md, met and passed, on services that exit when their 512 MB of heap run out. */
@OnSharedStack
@Timeout(180)
class LimitsIT {
    private static final int MIB = 1 << 20;

    private final List<String> pids = pids();

    @BeforeAll
    static void apply() {
        for (String dataset : List.of("bounded", "widest")) {
            stack.assay("apply", stack.project(dataset, "name: c0, logicalType: string"))
                    .exits(0);
        }
    }

    @AfterEach
    void noServiceHasDied() {
        assertThat(pids()).isEqualTo(pids);
    }

    private static List<String> pids() {
        return stack.assay("status", "--json").exits(0).json().findValuesAsText("pid");
    }

    @Test
    void aRecordOf16MiB() {
        stack.load("bounded", "c0\n" + "x".repeat(16 * MIB - 10) + "\n")
                .exits(0)
                .says("1 inserted");
        assertThat(stack.rows("SELECT max(length(c0)) FROM silver.bounded"))
                .containsExactly(Integer.toString(16 * MIB - 10));
        stack.load("bounded", "c0\n" + "x".repeat(17 * MIB) + "\n").exits(2).says("longer than 16 MiB");
    }

    @Test
    void twoThousandColumns() {
        stack.load("widest", wide(2000)).exits(0).says("1,000 inserted");
        assertThat(stack.rows("SELECT DISTINCT c1999 FROM bronze.widest")).containsExactly("1999");
        stack.load("widest", wide(2001)).exits(2).says("2001 columns");
    }

    @Test
    void aHundredLevels() {
        IntFunction<String> nested =
                depth -> "{\"c0\": \"a\", \"deep\": " + "[".repeat(depth) + "]".repeat(depth) + "}\n";
        stack.assay(
                        "load",
                        "bounded",
                        stack.write(
                                "data/nested.jsonl",
                                nested.apply(100).repeat(40) + nested.apply(101) + nested.apply(1_000_000)))
                .exits(0)
                .says("40 inserted", "2 rejected");
    }

    @Test
    void aFileThatExpandsFiveHundredTimes() throws IOException {
        Path bomb = stack.write("data/bomb.csv.gz", "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(bomb))) {
            out.write("c0\n".getBytes(StandardCharsets.UTF_8));
            byte[] alike = "x".repeat(MIB).getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < 150; i++) {
                out.write(alike);
                out.write('\n');
            }
        }
        stack.assay("load", "bounded", bomb).exits(2).says("more than 500 times");
    }

    @Test
    void aWorkbookWithTooManyTexts() throws IOException {
        Path workbook = stack.write("data/wordy.xlsx", "");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(workbook))) {
            zip.setLevel(Deflater.BEST_SPEED);
            Writer out = new BufferedWriter(new OutputStreamWriter(zip, StandardCharsets.UTF_8));
            String type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
            for (Map.Entry<String, String> part : Map.of(
                            "_rels/.rels",
                                    "<Relationships><Relationship Id='w' Type='" + type
                                            + "/officeDocument' Target='xl/workbook.xml'/></Relationships>",
                            "xl/workbook.xml",
                                    "<workbook xmlns:r='" + type
                                            + "'><sheets><sheet name='s' r:id='s'/></sheets></workbook>",
                            "xl/_rels/workbook.xml.rels",
                                    "<Relationships><Relationship Id='s' Type='" + type
                                            + "/worksheet' Target='sheet.xml'/><Relationship Id='t' Type='" + type
                                            + "/sharedStrings' Target='sharedStrings.xml'/></Relationships>",
                            "xl/sheet.xml",
                                    "<worksheet><sheetData><row><c t='s'><v>0</v></c></row></sheetData></worksheet>")
                    .entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                out.append(part.getValue()).flush();
            }
            zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
            out.append("<sst>");
            for (int i = 0; i < 4_000_000; i++) {
                out.append("<si><t>text ").append(Integer.toString(i)).append("</t></si>");
            }
            out.append("</sst>").flush();
        }
        stack.assay("load", "bounded", workbook).exits(2).says("160 MiB");
    }

    @Test
    void aFileOf256GiBIsRefusedUnread() throws IOException {
        Path hollow = stack.write("data/hollow.csv", "c0\n");
        try (RandomAccessFile file = new RandomAccessFile(hollow.toFile(), "rw")) {
            file.setLength((256L << 30) + 1);
            stack.assay("load", "bounded", hollow).exits(2).says("ASSAY_MAX_UPLOAD");
        } finally {
            Files.delete(hollow);
        }
    }

    private static String wide(int columns) {
        return IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(Collectors.joining(",")) + "\n"
                + (IntStream.range(0, columns).mapToObj(Integer::toString).collect(Collectors.joining(",")) + "\n")
                        .repeat(1000);
    }
}
