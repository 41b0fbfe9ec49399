package dev.assay.cli.reading;

import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableColumn;
import dev.assay.cli.reading.ResultRows.Cell;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.client.ApiClient;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints a query's rows as they arrive.
 *
 * @param exact whether CSV leaves text as it is even where a spreadsheet would run it
 */
public record ResultPrinter(Terminal terminal, ResultFormat format, boolean exact) {
    private static final int ROWS_PER_SCREENFUL = 5000;

    /** Returns the number of rows. */
    public long print(ApiClient api, String sql) {
        return print(api, new QueryRequest(sql, null));
    }

    long print(ApiClient api, QueryRequest query) {
        return api.tables().stream(query, this::print);
    }

    long print(InputStream reply) throws IOException {
        try (ResultRows result = new ResultRows(reply)) {
            List<TableColumn> columns = result.columns();
            Set<Integer> numeric = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).numeric())
                    .boxed()
                    .collect(Collectors.toSet());
            TextTable table = new TextTable(numeric);
            List<Cell> header = columns.stream()
                    .map(column -> new Cell(column.name(), false))
                    .toList();
            if (format == ResultFormat.JSON) {
                terminal.out().print("[");
            } else {
                printRow(header, guarded(header, Set.of()), table, 0);
            }
            long rows = 0;
            while (result.advance()) {
                printRow(header, guarded(result.cells(), numeric), table, rows++);
                if (rows % ROWS_PER_SCREENFUL == 0) {
                    terminal.text(table.lines());
                    // Whoever read the output, such as `head`, has stopped.
                    if (terminal.out().checkError()) {
                        return rows;
                    }
                }
            }
            terminal.text(table.lines());
            if (format == ResultFormat.JSON) {
                terminal.out().print(rows == 0 ? "]\n" : "\n]\n");
            }
            return rows;
        }
    }

    private List<Cell> guarded(List<Cell> row, Set<Integer> numeric) {
        if (exact || format != ResultFormat.CSV) {
            return row;
        }
        return IntStream.range(0, row.size())
                .mapToObj(i -> numeric.contains(i) ? row.get(i) : row.get(i).guarded())
                .toList();
    }

    private void printRow(List<Cell> header, List<Cell> row, TextTable table, long index) {
        switch (format) {
            case TABLE ->
                table.add(row.stream()
                        .map(cell -> cell.text() == null ? "NULL" : cell.text())
                        .toArray());
            case CSV ->
                terminal.out().print(row.stream().map(ResultPrinter::csv).collect(Collectors.joining(",", "", "\n")));
            case JSON ->
                terminal.out()
                        .print(IntStream.range(0, row.size())
                                .mapToObj(i -> json(header.get(i)) + ": " + json(row.get(i)))
                                .collect(Collectors.joining(", ", index == 0 ? "\n  {" : ",\n  {", "}")));
            case PARQUET, XLSX -> throw new IllegalStateException(format + " is not text");
        }
    }

    /** NULL is the empty cell and empty text is quoted, which is how `load` reads them. */
    private static String csv(Cell cell) {
        String text = cell.text();
        if (text == null) {
            return "";
        }
        boolean plain = !text.isEmpty() && text.chars().noneMatch(c -> c == ',' || c == '"' || c == '\r' || c == '\n');
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    private static String json(Cell cell) {
        if (cell.text() == null) {
            return "null";
        }
        return cell.isJson() ? cell.text() : Json.write(cell.text());
    }
}
