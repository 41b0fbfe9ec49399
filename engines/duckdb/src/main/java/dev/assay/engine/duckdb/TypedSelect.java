package dev.assay.engine.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Cancellation;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;

/**
 * A user's SELECT as DuckDB understands it, for an engine that must do the same: its parse tree, with the type of every
 * operand. DuckDB's plan has the types but not the tree's shape, so each operand is packed in a struct whose one field has a
 * name of its own, and that name is looked for in the plan.
 */
public final class TypedSelect {
    private static final String PROBE = "assay_probe";
    private static final String TYPE = "assay_type";
    private static final Map<String, List<String>> OPERANDS = Map.of(
            "FUNCTION", List.of("children"),
            "WINDOW", List.of("children", "default_expr"),
            "OPERATOR", List.of("children"),
            "CAST", List.of("child"),
            "COMPARISON", List.of("left", "right"),
            "BETWEEN", List.of("input", "lower", "upper"));
    private static final Set<String> NEVER_PACKED = Set.of("", "CONSTANT", "CAST", "STAR", "LAMBDA");

    private final ParsedSelect parsed;
    private final JsonNode query;
    private final Schema result;
    private final List<Integer> stored;
    private final int width;

    private TypedSelect(ParsedSelect parsed, JsonNode query, UserSql bound) {
        this.parsed = parsed;
        this.query = query;
        this.result = bound.tableSchema();
        this.stored = bound.stored();
        this.width = bound.columns().size();
    }

    /** The SQL passes the same checks as if it were to run here. No row is read. */
    public static TypedSelect of(EngineSettings settings, String sql, Scope scope) {
        Map<TableName, PlannedFiles> empty = new TreeMap<>();
        scope.tables().forEach((name, files) -> empty.put(name, PlannedFiles.none(files.schema())));
        try (UserSql bound =
                UserSql.bind(settings, new Cancellation(), sql, new Scope(empty, scope.views(), scope.home()))) {
            Session session = bound.session();
            JsonNode query = ParseTrees.of(session, sql);
            // A group's expression must be packed like its twin in the SELECT list, which may name its columns
            // otherwise.
            if (!new Probes(session, true).type(query)) {
                new Probes(session, false).type(query);
            }
            return new TypedSelect(UserSql.parse(session, sql, scope.home()), query, bound);
        }
    }

    /** Of an operand in {@link #query}, such as DECIMAL or VARCHAR; empty if it is not known. */
    public static String typeOf(JsonNode operand) {
        return switch (operand.path("class").asText()) {
            case "CONSTANT" -> operand.at("/value/type/id").asText();
            case "CAST" -> operand.at("/cast_type/id").asText();
            default -> operand.path(TYPE).asText();
        };
    }

    public ParsedSelect parsed() {
        return parsed;
    }

    public JsonNode query() {
        return query;
    }

    public Schema result() {
        return result;
    }

    /** How many columns the query gives. */
    public int width() {
        return width;
    }

    /** Which of them a column of the {@link #result} is. */
    public int placeOf(int column) {
        return stored.get(column);
    }

    private static final class Probes {
        private final Session session;
        private final boolean qualified;
        private final JsonNode template;
        private final Map<String, String> names = new HashMap<>();
        private final Map<String, List<ObjectNode>> operands = new HashMap<>();
        private int selects;

        /** @param qualified whether t.a and a count as two operands */
        Probes(Session session, boolean qualified) {
            this.session = session;
            this.qualified = qualified;
            this.template = ParseTrees.of(session, "SELECT struct_extract(struct_pack(p := 0), 'p')")
                    .at("/select_list/0");
        }

        /** Returns whether DuckDB could plan the packed query. */
        boolean type(JsonNode query) {
            String packed = ParseTrees.sqlOf(session, copy(query, 0));
            JsonNode plan = Json.read(
                    session.list(
                                    "SELECT json_serialize_plan(%s, optimize := false)::VARCHAR"
                                            .formatted(Sql.text(packed)),
                                    row -> row.getString(1))
                            .get(0),
                    JsonNode.class);
            Map<String, Set<String>> found = new HashMap<>();
            collect(plan, found);
            found.forEach((name, types) -> {
                if (types.size() == 1) {
                    operands.getOrDefault(name, List.of())
                            .forEach(operand ->
                                    operand.put(TYPE, types.iterator().next()));
                }
            });
            return !plan.path("error").asBoolean();
        }

        private JsonNode copy(JsonNode node, int outer) {
            if (node instanceof ArrayNode items) {
                return items.arrayNode()
                        .addAll(items.valueStream()
                                .map(item -> copy(item, outer))
                                .toList());
            }
            if (!(node instanceof ObjectNode object)) {
                return node;
            }
            int select = node.has("select_list") ? ++selects : outer;
            List<String> packed = OPERANDS.getOrDefault(node.path("class").asText(), List.of());
            ObjectNode copy = object.objectNode();
            object.forEachEntry((field, value) -> {
                if (!packed.contains(field)) {
                    copy.set(field, copy(value, select));
                } else if (value.isArray()) {
                    copy.putArray(field)
                            .addAll(value.valueStream()
                                    .map(operand -> pack(operand, select))
                                    .toList());
                } else {
                    copy.set(field, pack(value, select));
                }
            });
            return copy;
        }

        private JsonNode pack(JsonNode operand, int select) {
            JsonNode copy = copy(operand, select);
            if (NEVER_PACKED.contains(operand.path("class").asText())
                    || !operand.path("alias").asText().isEmpty()) {
                return copy;
            }
            String name = names.computeIfAbsent(select + shape(operand), any -> PROBE + names.size());
            operands.computeIfAbsent(name, any -> new ArrayList<>()).add((ObjectNode) operand);
            JsonNode packed = template.deepCopy();
            ((ArrayNode) packed.at("/children/0/children")).set(0, ((ObjectNode) copy).put("alias", name));
            packed.withObject("/children/1/value").put("value", name);
            return packed;
        }

        /** Equal for two mentions of one expression. */
        private String shape(JsonNode node) {
            if (!node.isObject()) {
                return node.isArray()
                        ? node.valueStream().map(this::shape).toList().toString()
                        : node.toString();
            }
            JsonNode column = node.path("column_names");
            if (column.isArray()) {
                return (qualified ? column : column.get(column.size() - 1))
                        .toString()
                        .toLowerCase(Locale.ROOT);
            }
            return node.propertyStream()
                    .filter(field -> !field.getKey().equals("query_location")
                            && !field.getKey().equals(TYPE))
                    .map(field -> shape(field.getValue()))
                    .toList()
                    .toString();
        }

        private static void collect(JsonNode node, Map<String, Set<String>> found) {
            if (node.path("first").asText().startsWith(PROBE)) {
                JsonNode type = node.path("second");
                // JSON is a VARCHAR under another name, and a collation changes what is equal.
                boolean plain = type.at("/type_info/alias").asText().isEmpty()
                        && type.at("/type_info/collation").asText().isEmpty();
                found.computeIfAbsent(node.path("first").asText(), any -> new HashSet<>())
                        .add(plain ? type.path("id").asText() : "");
            }
            node.forEach(child -> collect(child, found));
        }
    }
}
