package dev.assay.formats.xlsx;

import dev.assay.formats.input.Limits;
import dev.assay.formats.input.Unreadable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a workbook's sheets share: their list, the table of texts, and the formats of numbers. */
final class Workbook {
    private static final int BYTES_OF_A_STRING = 48;

    private final Archive archive;
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private final List<NumberStyle> styles = new ArrayList<>();
    private boolean countsFrom1904;
    private boolean awaitsCalculation;

    record Sheet(String name, boolean hidden, String part) {}

    private record Link(String id, String type, String part) {}

    Workbook(Archive archive) throws IOException {
        this.archive = archive;
        String main = partOfType(links(""), "officeDocument").orElse("");
        if (main.isEmpty()) {
            throw new Unreadable("is a zip archive or an OpenDocument file, not an .xlsx workbook."
                    + " Unpack it, or save the table as .xlsx or CSV.");
        }
        List<Link> links = links(main);
        if (!main.endsWith(".xml") || partOfType(links, "worksheet").isEmpty()) {
            throw new Unreadable("is an Office file, but no .xlsx workbook. Save the table as .xlsx or CSV.");
        }
        readSheets(main, links);
        Optional<String> shared = partOfType(links, "sharedStrings").filter(archive::has);
        if (shared.isPresent()) {
            readTexts(shared.get());
        }
        Optional<String> styled = partOfType(links, "styles").filter(archive::has);
        if (styled.isPresent()) {
            readStyles(styled.get());
        }
    }

    List<Sheet> sheets() {
        return sheets;
    }

    SheetRows rowsOf(Sheet sheet) throws IOException {
        return new SheetRows(this, archive.open(sheet.part()));
    }

    String sharedText(int index) throws Damaged {
        if (index < 0 || index >= texts.size()) {
            throw new Damaged("a cell names a text that is not there");
        }
        return texts.get(index);
    }

    NumberStyle style(int index) {
        return index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.GENERAL;
    }

    boolean countsFrom1904() {
        return countsFrom1904;
    }

    /** Whether its writer left the formulas to whoever opens it. Such a writer stores 0 as each one's result. */
    boolean awaitsCalculation() {
        return awaitsCalculation;
    }

    private List<Link> links(String part) throws IOException {
        String folder = part.substring(0, part.lastIndexOf('/') + 1);
        String name = folder + "_rels/" + part.substring(folder.length()) + ".rels";
        List<Link> links = new ArrayList<>();
        if (archive.has(name)) {
            try (Xml xml = archive.open(name)) {
                while (xml.next()) {
                    String target = xml.attribute("Target").replaceFirst("^\\./", "");
                    links.add(new Link(
                            xml.attribute("Id"),
                            xml.attribute("Type").replaceFirst(".*/", ""),
                            target.startsWith("/") ? target.substring(1) : folder + target));
                }
            }
        }
        return links;
    }

    private static Optional<String> partOfType(List<Link> links, String type) {
        return links.stream()
                .filter(link -> link.type().equals(type))
                .map(Link::part)
                .findFirst();
    }

    private void readSheets(String main, List<Link> links) throws IOException {
        try (Xml xml = archive.open(main)) {
            while (xml.next()) {
                // Excel adds a second workbookPr, for other things, in an extension.
                countsFrom1904 |= xml.isAt("workbookPr") && xml.flag("date1904");
                awaitsCalculation |= xml.isAt("calcPr") && xml.flag("fullCalcOnLoad");
                if (xml.isAt("sheet")) {
                    boolean hidden = Set.of("hidden", "veryHidden").contains(xml.attribute("state"));
                    links.stream()
                            .filter(link -> link.id().equals(xml.attribute("id"))
                                    && link.type().equals("worksheet"))
                            .forEach(link -> sheets.add(new Sheet(xml.attribute("name"), hidden, link.part())));
                }
            }
        }
    }

    private void readTexts(String part) throws IOException {
        long bytes = 0;
        try (Xml xml = archive.open(part)) {
            while (xml.next()) {
                if (xml.isAt("si")) {
                    String text = xml.richText();
                    texts.add(text);
                    bytes += BYTES_OF_A_STRING + text.length();
                }
                if (bytes > Limits.WORKBOOK_TEXT_BYTES) {
                    throw new Unreadable("has more than " + (Limits.WORKBOOK_TEXT_BYTES >> 20)
                            + " MiB of different texts, which is the limit for a workbook. Save the table as CSV.");
                }
            }
        }
    }

    private void readStyles(String part) throws IOException {
        Map<String, NumberStyle> custom = new HashMap<>();
        try (Xml xml = archive.open(part)) {
            while (xml.next()) {
                int outer = xml.depth();
                if (xml.isAt("numFmts")) {
                    while (xml.nextWithin(outer)) {
                        custom.put(xml.attribute("numFmtId"), NumberStyle.of(xml.attribute("formatCode")));
                    }
                } else if (xml.isAt("cellXfs")) {
                    while (xml.nextWithin(outer)) {
                        if (xml.isAt("xf")) {
                            styles.add(custom.computeIfAbsent(xml.attribute("numFmtId"), NumberStyle::builtIn));
                        }
                    }
                }
            }
        }
    }
}
