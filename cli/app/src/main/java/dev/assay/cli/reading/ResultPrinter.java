package dev.assay.cli.reading;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableColumn;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.client.ApiClient;
import dev.assay.core.FormulaGuard;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a query's rows as they arrive. A number is never parsed, so it keeps every digit.
 *
 * @param exact whether CSV leaves text as it is even where a spreadsheet would run it
 */
public record ResultPrinter(Terminal terminal, ResultFormat format, boolean exact) {
    private static final int ROWS_PER_SCREENFUL = 5000;

    /** @param isJson whether the text is a JSON value as it stands, and not a string's content */
    private record Cell(@Nullable String text, boolean isJson) {
        Cell guarded() {
            return text == null ? this : new Cell(FormulaGuard.guard(text), isJson);
        }
    }

    /** Returns the number of rows. */
    public long print(ApiClient api, String sql) {
        return print(api, new QueryRequest(sql, null));
    }

    long print(ApiClient api, QueryRequest query) {
        return api.tables().stream(query, this::print);
    }

    long print(InputStream reply) throws IOException {
        Json.MAPPER
                .getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build());
        try (JsonParser json = Json.MAPPER.createParser(reply)) {
            skipTo(json, "columns");
            List<TableColumn> columns = List.of(json.readValueAs(TableColumn[].class));
            skipTo(json, "rows");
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
            while (json.nextToken() == JsonToken.START_ARRAY) {
                printRow(header, guarded(row(json), numeric), table, rows++);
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

    private static List<Cell> row(JsonParser json) throws IOException {
        List<Cell> cells = new ArrayList<>();
        for (JsonToken token = json.nextToken(); token != JsonToken.END_ARRAY; token = json.nextToken()) {
            String text = token.isStructStart() ? nested(json) : json.getText();
            cells.add(new Cell(token == JsonToken.VALUE_NULL ? null : text, token != JsonToken.VALUE_STRING));
        }
        return cells;
    }

    private static String nested(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = Json.MAPPER.createGenerator(text)) {
            copy.copyCurrentEvent(json);
            while (!copy.getOutputContext().inRoot()) {
                if (json.nextToken().isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
            }
        }
        return text.toString();
    }

    private static void skipTo(JsonParser json, String field) throws IOException {
        while (!field.equals(json.nextFieldName())) {
            if (json.isClosed()) {
                throw new IOException("the reply has no " + field);
            }
        }
        json.nextToken();
    }
}
