package dev.assay.contracts.export;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.StringFormat;
import dev.assay.contracts.model.Wording;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes CREATE TABLE in DuckDB's SQL, with the rules of top-level columns as checks. */
final class SqlExport {
    private SqlExport() {}

    static String of(Contract contract) {
        return "-- Version " + contract.version() + "\n"
                + contract.datasets().stream().map(SqlExport::table).collect(Collectors.joining("\n"));
    }

    private static String table(Dataset dataset) {
        String table = name(dataset.name());
        List<String> lines = new ArrayList<>(
                dataset.columns().stream().map(SqlExport::column).toList());
        if (dataset.load().mode() != LoadSettings.Mode.APPEND) {
            lines.add(dataset.key().stream()
                    .map(SqlExport::name)
                    .collect(Collectors.joining(", ", "PRIMARY KEY (", ")")));
        }
        return "CREATE TABLE " + table + " (\n  " + String.join(",\n  ", lines) + "\n);\n"
                + comment("TABLE " + table, dataset.wording())
                + dataset.columns().stream()
                        .map(column -> comment("COLUMN " + table + "." + name(column.name()), column.wording()))
                        .collect(Collectors.joining());
    }

    private static String comment(String target, Wording wording) {
        String description = wording.description();
        return description == null
                ? ""
                : "COMMENT ON " + target + " IS " + text(description.replace('\0', ' ')) + ";\n";
    }

    private static String column(Column column) {
        String fallback = column.input().defaultValue();
        return name(column.name()) + " " + type(column.type())
                + (column.required() ? " NOT NULL" : "")
                + (fallback == null ? "" : " DEFAULT " + value(column, fallback))
                + checks(column).stream().map(check -> " CHECK (" + check + ")").collect(Collectors.joining());
    }

    private static List<String> checks(Column column) {
        Constraints rules = column.constraints();
        String name = name(column.name());
        List<String> checks = new ArrayList<>();
        if (!rules.allowedValues().isEmpty()) {
            checks.add(rules.allowedValues().stream()
                    .map(value -> value(column, value))
                    .collect(Collectors.joining(", ", name + " IN (", ")")));
        }
        bound(column, rules.minimum(), ">").forEach(checks::add);
        bound(column, rules.maximum(), "<").forEach(checks::add);
        String length = (column.type() instanceof ColumnType.MapOf ? "cardinality(" : "length(") + name + ")";
        Stream.ofNullable(rules.minLength()).forEach(least -> checks.add(length + " >= " + least));
        Stream.ofNullable(rules.maxLength()).forEach(most -> checks.add(length + " <= " + most));
        Stream.concat(
                        Stream.ofNullable(rules.pattern()),
                        Stream.ofNullable(rules.format()).map(StringFormat::pattern))
                .forEach(pattern -> checks.add("regexp_matches(" + name + ", " + text(pattern) + ")"));
        BigDecimal step = rules.multipleOf();
        if (step != null && column.type() != Scalar.DOUBLE) {
            checks.add(name + " % " + step.toPlainString() + " = 0");
        }
        return checks;
    }

    private static Stream<String> bound(Column column, Constraints.@Nullable Bound bound, String operator) {
        return bound == null
                ? Stream.empty()
                : Stream.of(name(column.name()) + " " + operator + (bound.exclusive() ? " " : "= ")
                        + value(column, bound.value()));
    }

    static String type(ColumnType type) {
        if (type instanceof ColumnType.Struct struct) {
            return struct.fields().stream()
                    .map(field -> name(field.name()) + " " + type(field.type()))
                    .collect(Collectors.joining(", ", "STRUCT(", ")"));
        }
        if (type instanceof ColumnType.ListOf list) {
            return type(list.item().type()) + "[]";
        }
        if (type instanceof ColumnType.MapOf map) {
            return "MAP(" + type(map.key().type()) + ", " + type(map.value().type()) + ")";
        }
        if (!(type instanceof Scalar scalar)) {
            return type.label().toUpperCase(Locale.ROOT);
        }
        return switch (scalar) {
            case TEXT -> "VARCHAR";
            case INTEGER -> "BIGINT";
            case DOUBLE -> "DOUBLE PRECISION";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
            case LOCAL_TIMESTAMP -> "TIMESTAMP";
            case BOOLEAN, DATE, TIME, JSON -> type.label().toUpperCase(Locale.ROOT);
        };
    }

    static String value(Column column, String written) {
        String value = Literals.canonical(column, written);
        if (Literals.isNumeric(column.type()) || column.type() == Scalar.BOOLEAN) {
            return value;
        }
        return (Literals.isTemporal(column.type()) ? type(column.type()) + " " : "") + text(value);
    }

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String text(String text) {
        return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'";
    }
}
