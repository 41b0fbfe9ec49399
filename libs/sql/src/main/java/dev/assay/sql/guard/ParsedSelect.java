package dev.assay.sql.guard;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.Unknown;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
    private final Query query;
    private final @Nullable Layer home;
    private final List<Reference> references = new ArrayList<>();

    public record Reference(TableName table, int line) {}

    /** A refusal that knows where in the SQL its cause is. */
    public static final class Refusal extends AssayException {
        private final int line;
        private final int column;

        public Refusal(ErrorCode code, int line, String message) {
            this(code, line, 0, message);
        }

        private Refusal(ErrorCode code, int line, int column, String message) {
            super(code, message);
            this.line = line;
            this.column = column;
        }

        /** @param offset of the cause in the SQL's UTF-8, which is how DuckDB's trees count; negative if unknown */
        public static Refusal at(ErrorCode code, byte[] sql, int offset, String message) {
            return offset < 0 ? new Refusal(code, 0, message) : after(code, before(sql, offset), message);
        }

        private static Refusal after(ErrorCode code, String before, String message) {
            return new Refusal(
                    code,
                    lineAfter(before),
                    before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1,
                    message);
        }

        /** For SQL that is in no file, whose name and line would else come first. */
        public AssayException withPlace() {
            return column == 0
                    ? this
                    : new AssayException(code(), "Line " + line + ", column " + column + ": " + getMessage(), this);
        }

        /** The kind of error alone, if the SQL failed on a row: the rest of such a message quotes a value. */
        public Optional<String> onARow() {
            return Optional.of(String.valueOf(getMessage()))
                    .filter(message ->
                            code() == ErrorCode.SQL_INVALID && !message.matches("(?s)(Binder|Catalog|Parser) Error.*"))
                    .map(message -> message.split(":", 2)[0]);
        }

        /** From 1; 0 if it is about the whole. */
        public int line() {
            return line;
        }
    }

    private ParsedSelect(String sql, Query query, @Nullable Layer home) {
        this.home = home;
        this.sql = sql.getBytes(StandardCharsets.UTF_8);
        this.query = query;
    }

    /** @param home the layer of a table that is named without one; null to refuse such a name */
    public static ParsedSelect of(String sql, Parse parse, @Nullable Layer home) {
        Parse.SyntaxError error = parse.syntaxError();
        if (error != null) {
            int points = (int) Math.min(error.position(), sql.codePointCount(0, sql.length()));
            throw Refusal.after(
                    ErrorCode.SQL_INVALID,
                    sql.substring(0, sql.offsetByCodePoints(0, points)),
                    error.message()
                            + (sql.contains("{{") || sql.contains("{%")
                                    ? ". Assay runs no Jinja: name a table plainly, as in FROM silver.orders."
                                    : ""));
        }
        if (!parse.failed() && parse.statements().isEmpty()) {
            throw new Refusal(ErrorCode.SQL_INVALID, 0, "The SQL is empty. Write one SELECT.");
        }
        if (parse.statements().size() != 1) {
            throw new Refusal(
                    ErrorCode.SQL_NOT_ALLOWED,
                    0,
                    "Only one SELECT is allowed: nothing that writes or sets, and no second statement."
                            + (sql.toLowerCase(Locale.ROOT).contains("pivot")
                                    ? " A PIVOT must list its values with IN (...)."
                                    : ""));
        }
        ParsedSelect select = new ParsedSelect(sql, parse.statements().get(0), home);
        select.query.walk().forEach(select::check);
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
        return query instanceof Query.Select select && select.from() instanceof TableRef.Show;
    }

    /** It has no {@link Unknown} node. */
    public Query query() {
        return query;
    }

    /** From 1; 0 if the node has no location. */
    public int lineOf(Node node) {
        int location = node.label().location();
        return location < 0 ? 0 : lineAfter(before(sql, location));
    }

    private static String before(byte[] sql, int offset) {
        return new String(sql, 0, Math.min(offset, sql.length), StandardCharsets.UTF_8);
    }

    private static int lineAfter(String before) {
        return (int) before.chars().filter(c -> c == '\n').count() + 1;
    }

    private void check(Node node) {
        if (node instanceof Unknown) {
            throw notAllowed(
                    node,
                    "The SQL has a construct that Assay does not know (" + node.kind()
                            + "), so it cannot check what that reads. Write it another way.");
        } else if (node instanceof TableRef.Table table) {
            checkTable(table);
        } else if (node instanceof TableRef.TableFunction table
                && !TABLE_FUNCTIONS.contains(table.function().name())) {
            throw notAllowed(
                    table.function(),
                    "The table function " + table.function().name()
                            + " is not allowed. Select from named tables, or from " + String.join(", ", TABLE_FUNCTIONS)
                            + ".");
        } else if (node instanceof Call call && FORBIDDEN_FUNCTIONS.contains(call.name())) {
            throw notAllowed(
                    node, "The function " + call.name() + " is not allowed: it is about the engine, not the data.");
        } else if (node instanceof TableRef.Show show && show.query() == null) {
            throw notAllowed(node, "SHOW is not allowed; `assay describe` lists the tables.");
        }
    }

    private void checkTable(TableRef.Table node) {
        String catalog = node.catalog();
        String schema = node.schema();
        String name = node.name();
        if (node.at() != null) {
            throw notAllowed(node, "AT (...) is not allowed: a SELECT reads the published version of each table.");
        }
        if (node.cte() != null) {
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
                .orElseThrow(() -> Refusal.at(
                        ErrorCode.UNKNOWN_TABLE,
                        sql,
                        node.label().location(),
                        "There is no table " + written + ". Name a table with its layer, as in silver." + name
                                + "; `assay describe` lists them."));
        references.add(new Reference(table, lineOf(node)));
    }

    private Refusal notAllowed(Node node, String message) {
        return Refusal.at(ErrorCode.SQL_NOT_ALLOWED, sql, node.label().location(), message);
    }
}
