package dev.assay.sql.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One SELECT that reads named tables and nothing else, by DuckDB's own parse tree of it. */
public final class ParsedSelect {
    private static final Set<String> TABLE_FUNCTIONS =
            new TreeSet<>(List.of("generate_series", "json_each", "json_tree", "range", "unnest"));
    /** These tell of the engine and its files, or act on it. */
    private static final Set<String> FORBIDDEN_FUNCTIONS = Set.of(
            "current_setting",
            "get_block_size",
            "getenv",
            "getvariable",
            "json_serialize_plan",
            "pg_get_viewdef",
            "pg_sleep",
            "sleep_ms",
            "write_log");

    private final byte[] sql;
    private final JsonNode statement;
    private final @Nullable Layer home;
    private final List<Reference> references = new ArrayList<>();

    public record Reference(TableName table, int line) {}

    /** A refusal that knows where in the SQL its cause is. */
    public static final class Refusal extends AssayException {
        private final int line;

        public Refusal(ErrorCode code, int line, String message) {
            super(code, message);
            this.line = line;
        }

        /** From 1; 0 if it is about the whole. */
        public int line() {
            return line;
        }
    }

    private ParsedSelect(String sql, JsonNode statement, @Nullable Layer home) {
        this.home = home;
        this.sql = sql.getBytes(StandardCharsets.UTF_8);
        this.statement = statement;
    }

    /**
     * @param tree what {@code json_serialize_sql} gives for the SQL
     * @param home the layer of a table that is named without one; null to refuse such a name
     */
    public static ParsedSelect of(String sql, JsonNode tree, @Nullable Layer home) {
        if (tree.path("error_type").asText().equals("parser")) {
            int line = (int) sql.codePoints()
                            .limit(tree.path("position").asInt())
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw new Refusal(
                    ErrorCode.SQL_INVALID,
                    line,
                    tree.path("error_message").asText()
                            + (sql.contains("{{") || sql.contains("{%")
                                    ? ". Assay runs no Jinja: name a table plainly, as in FROM silver.orders."
                                    : ""));
        }
        if (!tree.path("error").asBoolean() && tree.path("statements").isEmpty()) {
            throw new Refusal(ErrorCode.SQL_INVALID, 0, "The SQL is empty. Write one SELECT.");
        }
        if (tree.path("statements").size() != 1) {
            throw new Refusal(
                    ErrorCode.SQL_NOT_ALLOWED,
                    0,
                    "Only one SELECT is allowed: nothing that writes or sets, and no second statement."
                            + (sql.toLowerCase(Locale.ROOT).contains("pivot")
                                    ? " A PIVOT must list its values with IN (...)."
                                    : ""));
        }
        ParsedSelect select = new ParsedSelect(sql, tree.path("statements").get(0), home);
        select.check(select.statement, Set.of());
        return select;
    }

    /** Each mention of a table, in no particular order. */
    public List<Reference> references() {
        return List.copyOf(references);
    }

    public List<TableName> tables() {
        return references.stream().map(Reference::table).distinct().sorted().toList();
    }

    public boolean describesATable() {
        return statement.at("/node/from_table/type").asText().equals("SHOW_REF");
    }

    JsonNode statement() {
        return statement;
    }

    /** DuckDB gives a node's place in bytes. */
    public int lineOf(JsonNode node) {
        JsonNode location = node.path("query_location");
        if (!location.canConvertToInt()) {
            return 0;
        }
        int line = 1;
        for (int i = 0; i < Math.min(location.asInt(), sql.length); i++) {
            line += sql[i] == '\n' ? 1 : 0;
        }
        return line;
    }

    /** @param outer the common table expressions in scope, in lower case */
    private void check(JsonNode node, Set<String> outer) {
        Set<String> scope = outer;
        if (node.has("cte_map") || node.has("cte_name")) {
            scope = new HashSet<>(outer);
            for (JsonNode cte : node.path("cte_map").path("map")) {
                check(cte.path("value"), Set.copyOf(scope));
                scope.add(lower(cte.path("key")));
            }
        }
        switch (node.path("type").asText()) {
            case "BASE_TABLE" -> checkTable(node, scope);
            case "TABLE_FUNCTION" -> checkTableFunction(node.path("function"));
            case "FUNCTION" -> checkFunction(node);
            case "SHOW_REF" -> {
                if (!node.has("query")) {
                    throw notAllowed(node, "SHOW is not allowed; `assay describe` lists the tables.");
                }
            }
            default -> {}
        }
        for (var child : node.properties()) {
            if (node.has("cte_name") && child.getKey().equals("right")) {
                // Only the recursive half of a recursive CTE can see it.
                Set<String> recursive = new HashSet<>(scope);
                recursive.add(lower(node.path("cte_name")));
                check(child.getValue(), recursive);
            } else if (!child.getKey().equals("cte_map")) {
                check(child.getValue(), scope);
            }
        }
        if (node.isArray()) {
            node.forEach(item -> check(item, outer));
        }
    }

    private void checkTable(JsonNode node, Set<String> ctes) {
        String catalog = node.path("catalog_name").asText();
        String schema = node.path("schema_name").asText();
        String name = node.path("table_name").asText();
        if (node.has("at_clause")) {
            throw notAllowed(node, "AT (...) is not allowed: a SELECT reads the published version of each table.");
        }
        if (catalog.isEmpty()
                && (schema.isEmpty() || schema.equalsIgnoreCase("recurring"))
                && ctes.contains(lower(node.path("table_name")))) {
            return;
        }
        if (name.matches("(?s).*[./\\\\].*")) {
            throw notAllowed(
                    node,
                    "Files cannot be read directly. Load " + name + " into a dataset, and select from its table.");
        }
        String written = (catalog.isEmpty() ? "" : catalog + ".") + (schema.isEmpty() ? "" : schema + ".") + name;
        TableName table = TableName.of(schema.isEmpty() && home != null ? home.label() : schema, name)
                .filter(found -> catalog.isEmpty())
                .orElseThrow(() -> new Refusal(
                        ErrorCode.UNKNOWN_TABLE,
                        lineOf(node),
                        "There is no table " + written + ". Name a table with its layer, as in silver." + name
                                + "; `assay describe` lists them."));
        references.add(new Reference(table, lineOf(node)));
    }

    private void checkTableFunction(JsonNode function) {
        String name = lower(function.path("function_name"));
        if (!TABLE_FUNCTIONS.contains(name)) {
            throw notAllowed(
                    function,
                    "The table function " + name + " is not allowed. Select from named tables, or from "
                            + String.join(", ", TABLE_FUNCTIONS) + ".");
        }
    }

    private void checkFunction(JsonNode function) {
        String name = lower(function.path("function_name"));
        if (FORBIDDEN_FUNCTIONS.contains(name)) {
            throw notAllowed(
                    function, "The function " + name + " is not allowed: it is about the engine, not the data.");
        }
    }

    private Refusal notAllowed(JsonNode node, String message) {
        return new Refusal(ErrorCode.SQL_NOT_ALLOWED, lineOf(node), message);
    }

    static String lower(JsonNode text) {
        return text.asText().toLowerCase(Locale.ROOT);
    }
}
