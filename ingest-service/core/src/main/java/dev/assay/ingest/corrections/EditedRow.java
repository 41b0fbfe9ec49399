package dev.assay.ingest.corrections;

import dev.assay.contracts.model.Column;
import dev.assay.core.FormulaGuard;
import dev.assay.engine.Rejects;
import dev.assay.formats.values.SourceColumns;
import dev.assay.ingest.bronze.AmendmentFile;
import dev.assay.ingest.bronze.RejectsSheet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A row of bronze with a person's edits laid over it, so that it keeps the columns that the export does not show.
 *
 * @param restoredCells those that only a spreadsheet had changed, and that have their stored text again
 */
record EditedRow(AmendmentFile.Line line, boolean isEdited, int restoredCells) {

    /**
     * @param columns the contract's column for each of the sheet's
     * @param available bronze's columns
     */
    static EditedRow of(
            Rejects.Stored stored,
            RejectsSheet.Entry sent,
            Map<String, Column> columns,
            List<String> available,
            Amendments.Reading reading) {
        boolean exact = reading == Amendments.Reading.EXACT;
        Map<String, String> cells = new LinkedHashMap<>(stored.cells());
        Set<String> typed = new TreeSet<>(stored.typed());
        int restored = 0;
        for (Map.Entry<String, Column> column : columns.entrySet()) {
            List<String> sources = SourceColumns.of(column.getValue(), available);
            String source = Stream.concat(sources.stream().filter(stored.cells()::containsKey), sources.stream())
                    .findFirst()
                    .orElse(column.getValue().name());
            String was = stored.cells().getOrDefault(source, "");
            String written = sent.cells().getOrDefault(column.getKey(), "");
            String now = exact ? written : FormulaGuard.unguard(written);
            if (now.equals(was) || written.equals(was)) {
                continue;
            }
            boolean isTyped = sent.typed().contains(column.getKey());
            // A workbook's reading of a cell in doubt is a guess, and cannot be told from a person's answer.
            boolean notationCounts = isAtFault(column.getValue(), sent) && !isTyped;
            if (!exact
                    && (SpreadsheetChanges.isLoss(was, now)
                            || (!notationCounts && SpreadsheetChanges.isOtherNotation(was, now)))) {
                restored++;
                continue;
            }
            sources.forEach(cells::remove);
            sources.forEach(typed::remove);
            if (!now.isEmpty()) {
                cells.put(source, now);
                if (isTyped) {
                    typed.add(source);
                }
            }
        }
        return new EditedRow(
                new AmendmentFile.Line(stored.id().row(), cells, List.copyOf(typed)),
                !cells.equals(stored.cells()),
                restored);
    }

    private static boolean isAtFault(Column column, RejectsSheet.Entry sent) {
        return sent.reasons().contains('"' + column.name() + ": ");
    }
}
