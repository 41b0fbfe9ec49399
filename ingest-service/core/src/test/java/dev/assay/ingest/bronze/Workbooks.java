package dev.assay.ingest.bronze;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes workbooks from the XML of their cells. */
public final class Workbooks {
    /** Styles, by their index. */
    public static final int DATE = 1;

    public static final int TIMESTAMP = 2;
    public static final int TIME = 3;
    public static final int ZIP_CODE = 4;
    public static final int MONEY = 5;
    public static final int HOURS = 6;

    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]dd/mm/yyyy\\ hh:mm"/>
            <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.00 &quot;USD&quot;"/></numFmts>
            <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="14"><alignment/></xf><xf numFmtId="164"/><xf numFmtId="20"/>
            <xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="46"/></cellXfs></styleSheet>""";

    private final Map<String, String> parts = new LinkedHashMap<>();
    private final StringBuilder links = new StringBuilder(link("s", "styles", "styles.xml"));
    private final StringBuilder sheets = new StringBuilder();
    private boolean from1904;
    private String calculation = "";

    public static String text(String text) {
        return "<c t='inlineStr'><is><t>"
                + text.replace("&", "&amp;").replace("<", "&lt;").replace("\r", "_x000D_") + "</t></is></c>";
    }

    public static String number(Object stored, int style) {
        return "<c s='" + style + "'><v>" + stored + "</v></c>";
    }

    public static String row(String... cells) {
        return "<row>" + String.join("", cells) + "</row>";
    }

    public static String texts(String... texts) {
        return row(Stream.of(texts).map(Workbooks::text).toArray(String[]::new));
    }

    /** A sheet whose name ends in "!" is hidden. */
    public Workbooks sheet(String name, String... rows) {
        String id = "sheet" + parts.size();
        parts.put("xl/" + id + ".xml", "<worksheet><sheetData>" + String.join("", rows) + "</sheetData></worksheet>");
        links.append(link(id, "worksheet", "/xl/" + id + ".xml"));
        sheets.append("<sheet name='%s' state='%s' r:id='%s'/>"
                .formatted(name, name.endsWith("!") ? "hidden" : "visible", id));
        return this;
    }

    public Workbooks shared(String items) {
        parts.put("xl/texts.xml", "<sst>" + items + "</sst>");
        links.append(link("t", "sharedStrings", "texts.xml"));
        return this;
    }

    public Workbooks from1904() {
        from1904 = true;
        return this;
    }

    /** As a program leaves it that writes formulas and cannot calculate them. */
    public Workbooks toBeCalculated() {
        calculation = "<calcPr calcId='124519' fullCalcOnLoad='1'/>";
        return this;
    }

    public byte[] bytes() {
        parts.put(
                "_rels/.rels", "<Relationships>" + link("w", "officeDocument", "xl/workbook.xml") + "</Relationships>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        parts.put("xl/styles.xml", STYLES);
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns:r='urn:r'><workbookPr date1904='%s'/><sheets>%s</sheets>%s</workbook>"
                        .formatted(from1904, sheets, calculation));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static String link(String id, String type, String target) {
        return "<Relationship Id='%s' Type='relationships/%s' Target='%s'/>".formatted(id, type, target);
    }
}
