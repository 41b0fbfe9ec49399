package dev.assay.dbt.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The report in words: whole as Markdown, and for a terminal with its long sections cut. */
public record ReportText(Report report) {
    private static final int LINES_OF_A_SECTION = 12;

    public List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("Converted " + counts() + "."));
        for (Note.Kind kind : Note.Kind.values()) {
            List<Note> notes = notesOf(kind);
            int shown =
                    kind == Note.Kind.NOT_CONVERTED || kind == Note.Kind.OUTDATED ? notes.size() : LINES_OF_A_SECTION;
            if (!notes.isEmpty()) {
                lines.addAll(List.of("", kind.heading() + ":"));
            }
            notes.stream().limit(shown).forEach(note -> lines.add("  " + note.file() + ": " + oneLine(note.text())));
            if (notes.size() > shown) {
                lines.add("  and " + (notes.size() - shown) + " more, in " + Report.FILE);
            }
        }
        return lines;
    }

    public String markdown() {
        List<String> lines = new ArrayList<>(List.of(
                "# Imported from the dbt project " + plain(report.project()),
                "",
                "It was compiled for " + plain(report.adapter()) + ". Converted " + counts() + "."));
        for (Note.Kind kind : Note.Kind.values()) {
            if (!notesOf(kind).isEmpty()) {
                lines.addAll(List.of("", "## " + kind.heading(), ""));
            }
            notesOf(kind).forEach(note -> lines.add("- " + plain(note.file()) + ": " + plain(note.text())));
        }
        lines.addAll(List.of("", "## What became of what", "", "| file | | name | in Assay |", "|---|---|---|---|"));
        report.items()
                .forEach(item -> lines.add("| %s | %s | %s | %s |"
                        .formatted(
                                plain(item.file()),
                                words(item.resource()),
                                plain(item.name()),
                                item.became() == null ? "not converted" : plain(item.became()))));
        return String.join("\n", lines) + "\n";
    }

    private List<Note> notesOf(Note.Kind kind) {
        return report.notes().stream().filter(note -> note.kind() == kind).toList();
    }

    private String counts() {
        return report.counts().isEmpty()
                ? "nothing"
                : report.counts().stream()
                        .map(count -> count.converted() + " of " + count.of() + " " + words(count.resource())
                                + (count.of() == 1 ? "" : "s"))
                        .collect(Collectors.joining(", "));
    }

    private static String words(Report.Resource resource) {
        return resource.label().replace('_', ' ');
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    /** So that no name is taken for HTML, a link or the end of a cell. */
    private static String plain(String text) {
        return oneLine(text).replaceAll("<(?=[a-zA-Z/!])|\\||](?=\\()", "\\\\$0");
    }
}
