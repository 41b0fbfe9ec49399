package dev.assay.sql.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** A user's condition that depends on one row alone, so that a rebuild judges each row as its load did. */
public final class RowCondition {
    private static final Set<String> BEYOND_THE_ROW = Set.of("SUBQUERY", "WINDOW", "STAR", "POSITIONAL_REFERENCE");

    private final Set<String> names = new HashSet<>();

    /** @param select of the condition and nothing else */
    public RowCondition(ParsedSelect select) {
        JsonNode query = select.statement().path("node");
        if (query.path("select_list").size() != 1 || !select.references().isEmpty()) {
            throw refusal("it must be one condition on the row's own columns");
        }
        visit(query);
    }

    public boolean mentions(String column) {
        return names.contains(column.toLowerCase(Locale.ROOT));
    }

    private void visit(JsonNode node) {
        if (BEYOND_THE_ROW.contains(node.path("class").asText())) {
            throw refusal("it may name the row's own columns, but no subquery, window or star");
        }
        Volatility.of(node).ifPresent(name -> {
            throw refusal(name + " would give another answer when the table is rebuilt");
        });
        node.path("column_names").forEach(name -> names.add(ParsedSelect.lower(name)));
        node.forEach(this::visit);
    }

    private static AssayException refusal(String why) {
        return new AssayException(ErrorCode.SQL_NOT_ALLOWED, why + ".");
    }
}
