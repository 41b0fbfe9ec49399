package dev.assay.formats.xlsx;

import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.formats.input.Cells;
import dev.assay.formats.input.HeaderNames;
import dev.assay.formats.input.HeaderSearch;
import dev.assay.formats.input.HeaderSearch.Header;
import dev.assay.formats.input.InputFile;
import dev.assay.formats.input.PartWriter;
import dev.assay.formats.input.TableNotes;
import dev.assay.formats.input.Unreadable;
import dev.assay.formats.xlsx.Workbook.Sheet;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of a workbook. It is read from the XML because fastexcel, the light library for it, gives a formula that was
 * never calculated as an empty cell, and reads neither ISO dates nor the strict form.
 */
public final class XlsxFile implements InputFile {
    private final Path file;
    private final Table table;

    private record Table(Sheet sheet, Header header) {}

    private interface Work<T> {
        T run(Workbook workbook) throws IOException;
    }

    /** @param known the match keys of the contract's columns, by which sheet and header are recognised */
    public XlsxFile(Path file, ReadSettings settings, Set<String> known) throws IOException {
        this.file = file;
        this.table = open(file, workbook -> choose(workbook, settings, known));
    }

    @Override
    public FileFormat format() {
        return FileFormat.XLSX;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        return open(file, workbook -> {
            List<String> notes = new ArrayList<>();
            List<Sheet> others = workbook.sheets().stream()
                    .filter(sheet -> !sheet.equals(table.sheet()))
                    .toList();
            notes.add("sheet " + listed(List.of(table.sheet())) + (others.isEmpty() ? "" : ", not " + listed(others)));
            try (SheetRows sheet = workbook.rowsOf(table.sheet())) {
                notes.addAll(copy(sheet, rows));
            }
            return notes;
        });
    }

    private List<String> copy(SheetRows sheet, PartWriter rows) throws IOException {
        Header header = table.header();
        List<String> names = HeaderNames.usable(header.names());
        List<String> columns = new ArrayList<>();
        Map<Integer, Integer> places = new HashMap<>();
        for (int column = 0; column < names.size(); column++) {
            if (!header.names().get(column).isBlank()) {
                places.put(column, columns.size());
                columns.add(names.get(column));
            }
        }
        Cells cells = new Cells();
        cells.layOut(rows, columns);
        TableNotes notes = new TableNotes(header);
        List<SheetRows.Cell> last = List.of();
        long hidden = 0;
        while (sheet.next()) {
            if (sheet.number() <= header.row()) {
                continue;
            }
            sheet.uncalculated().ifPresent(address -> {
                throw new Unreadable("has a formula in " + address + " that was never calculated."
                        + " Open it in a spreadsheet program, and save it again.");
            });
            if (sheet.cells().stream().allMatch(cell -> cell.text().isBlank())) {
                continue;
            }
            cells.clear(columns.size());
            for (SheetRows.Cell cell : sheet.cells()) {
                // A column with no name is one only once it has a value.
                int place = places.computeIfAbsent(cell.column(), column -> {
                    columns.add(HeaderNames.usable("", column + 1));
                    return HeaderNames.usable(columns).size() - 1;
                });
                cells.set(place, cell.kind(), cell.text());
            }
            cells.layOut(rows, columns);
            rows.write(cells);
            last = List.copyOf(sheet.cells());
            hidden += sheet.isHidden() ? 1 : 0;
        }
        notes.row(last.stream().map(SheetRows.Cell::text).toList());
        List<String> lines = new ArrayList<>(notes.lines());
        if (hidden > 0) {
            lines.add("hidden rows, read like the others: " + hidden);
        }
        if (sheet.hasMergedCellsBelow(header.row())) {
            lines.add("merged cells, of which only the first has the value");
        }
        return lines;
    }

    private static Table choose(Workbook workbook, ReadSettings settings, Set<String> known) throws IOException {
        List<Table> tables = new ArrayList<>();
        for (Sheet sheet : candidates(workbook.sheets(), settings.sheet())) {
            HeaderSearch search = new HeaderSearch(settings.headerRow(), known);
            try (SheetRows rows = workbook.rowsOf(sheet)) {
                boolean more = true;
                while (more && rows.next()) {
                    more = rows.cells().isEmpty() || search.offer(rows.number(), rows.texts());
                }
            }
            search.best().ifPresent(header -> tables.add(new Table(sheet, header)));
        }
        if (tables.isEmpty()) {
            throw settings.headerRow() != null
                    ? HeaderSearch.notFound(settings.headerRow())
                    : new Unreadable("is empty: it has no header and no rows in the sheets that were looked at."
                            + " If the table is in a hidden one, name it in the dataset's `sheet`.");
        }
        Table best = Collections.min(
                tables,
                Comparator.comparingLong((Table table) -> -table.header().knownNames())
                        .thenComparing(table -> table.header().filled() == 1));
        List<Sheet> alike = tables.stream()
                .filter(table -> table.header().knownNames() == best.header().knownNames())
                .map(Table::sheet)
                .toList();
        if (alike.size() > 1 && best.header().knownNames() > 0) {
            throw new Unreadable("has the contract's columns in several sheets: " + listed(alike)
                    + ". Name one in the dataset's `sheet`, or save each as a file of its own.");
        }
        return best;
    }

    private static List<Sheet> candidates(List<Sheet> sheets, @Nullable String wanted) {
        if (wanted == null) {
            return sheets.stream().filter(sheet -> !sheet.hidden()).toList();
        }
        return List.of(sheets.stream()
                .filter(sheet -> sheet.name().strip().equalsIgnoreCase(wanted.strip()))
                .findFirst()
                .orElseThrow(() -> new Unreadable("has no sheet \"" + wanted + "\", which the dataset's `sheet` names."
                        + " It has " + listed(sheets) + ".")));
    }

    private static String listed(List<Sheet> sheets) {
        return sheets.stream().map(sheet -> '"' + sheet.name() + '"').collect(Collectors.joining(", "));
    }

    private static <T> T open(Path file, Work<T> work) throws IOException {
        try (Archive archive = new Archive(file)) {
            return work.run(new Workbook(archive));
        } catch (Damaged | ZipException | EOFException e) {
            throw new Unreadable("is a workbook or zip archive that is cut off or damaged. Fetch it again.", e);
        }
    }
}
