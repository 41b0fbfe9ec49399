package dev.assay.cli.reading;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.assay.api.query.TableColumn;
import dev.assay.core.FormulaGuard;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the reply to a query row by row. A number is never parsed, so it keeps every digit. */
final class ResultRows implements AutoCloseable {
    private final JsonParser json;
    private final List<TableColumn> columns;

    /** @param isJson whether the text is a JSON value as it stands, and not a string's content */
    record Cell(@Nullable String text, boolean isJson) {
        Cell guarded() {
            return text == null ? this : new Cell(FormulaGuard.guard(text), isJson);
        }
    }

    ResultRows(InputStream reply) throws IOException {
        Json.MAPPER
                .getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build());
        json = Json.MAPPER.createParser(reply);
        skipTo(json, "columns");
        columns = List.of(json.readValueAs(TableColumn[].class));
        skipTo(json, "rows");
    }

    List<TableColumn> columns() {
        return columns;
    }

    /** Whether there is another row, whose {@link #cells} must then be read. */
    boolean advance() throws IOException {
        return json.nextToken() == JsonToken.START_ARRAY;
    }

    @Override
    public void close() throws IOException {
        json.close();
    }

    List<Cell> cells() throws IOException {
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
