package dev.assay.dbt.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.translate.Relation;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;

/**
 * Says dbt's four own tests, and its constraints, in a contract's own words where those mean the same. On a dataset they
 * would send rows to the quarantine, so there the tests stay SQL.
 */
record BuiltInTests(Import in, Tables tables) {
    /** The table on which a generic test is declared. */
    Optional<Table> subjectOf(DbtNode test) {
        if (!test.attachedNode().isEmpty()) {
            return tables.ofId(test.attachedNode());
        }
        String model = argumentsOf(test)
                .map(DbtNode.Arguments::model)
                .map(JsonNode::asText)
                .orElse("");
        return in.project().manifest().all("source").stream()
                .filter(source -> model.contains("source('" + source.sourceName() + "', '" + source.name() + "')"))
                .findFirst()
                .flatMap(tables::of);
    }

    /** What the contract now says in its place; empty if it must be SQL. */
    Optional<String> declare(DbtNode test, Table table, List<Relation> reads) {
        String column = table.relation().plainColumn(test.columnName()).orElse("");
        Draft contract = table.contract();
        Draft.Field field = contract.fields.get(column);
        if (field == null) {
            return Optional.empty();
        }
        if (table.relation().isDataset()) {
            return Optional.of(SourceKeys.RULE)
                    .filter(any -> is(test, "unique") && contract.key.equals(List.of(column)));
        }
        if (is(test, "not_null")) {
            field.required = true;
            return Optional.of(column + " required");
        }
        if (is(test, "unique")) {
            field.unique = true;
            return Optional.of(column + " unique");
        }
        if (is(test, "accepted_values")
                && field.allowed.isEmpty()
                && typeOf(table.relation(), column).typeId() == Type.TypeID.STRING) {
            return acceptedValues(test).map(values -> {
                field.type = ColumnType.Scalar.TEXT;
                field.allowed = values;
                return column + " enum";
            });
        }
        return is(test, "relationships") ? foreignKey(test, table, column, reads) : Optional.empty();
    }

    /** The warehouse enforced these, under an enforced contract. */
    void addConstraints(DbtNode model, Table table) {
        if (!model.settings().enforcesContract()) {
            return;
        }
        model.constraints().forEach(constraint -> add(constraint, constraint.columns(), model, table));
        model.columns()
                .values()
                .forEach(column -> column.constraints()
                        .forEach(constraint -> add(constraint, List.of(column.name()), model, table)));
    }

    private void add(DbtNode.Constraint constraint, List<String> written, DbtNode model, Table table) {
        List<String> columns = written.stream()
                .flatMap(name -> table.relation().plainColumn(name).stream())
                .filter(table.contract().fields::containsKey)
                .toList();
        List<Draft.Field> fields =
                columns.stream().map(table.contract().fields::get).toList();
        boolean found = !columns.isEmpty() && columns.size() == written.size();
        if (found && constraint.type().equals("not_null")) {
            fields.forEach(field -> field.required = true);
        } else if (found && constraint.type().equals("unique") && fields.size() == 1) {
            fields.get(0).unique = true;
        } else if (found
                && constraint.type().equals("primary_key")
                && table.contract().key.isEmpty()) {
            table.contract().key.addAll(columns);
        } else {
            in.note(
                    Note.Kind.NOT_CONVERTED,
                    model,
                    "its constraint " + (constraint.type() + " " + constraint.expression()).strip()
                            + (written.isEmpty() ? "" : " on " + String.join(", ", written))
                            + ": write it as a rule in " + table.path() + ".yaml.");
        }
    }

    /** dbt puts each between quotes as it is, so one with a quote in it means something else. */
    private static Optional<List<String>> acceptedValues(DbtNode test) {
        List<JsonNode> values = argumentsOf(test).map(DbtNode.Arguments::values).stream()
                .flatMap(JsonNode::valueStream)
                .toList();
        return !values.isEmpty()
                        && values.stream()
                                .allMatch(value -> value.isTextual()
                                        && value.asText().matches("[^'\\\\]+")
                                        && test.compiledCode().contains("'" + value.asText() + "'"))
                ? Optional.of(values.stream().map(JsonNode::asText).distinct().toList())
                : Optional.empty();
    }

    private static Optional<String> foreignKey(DbtNode test, Table table, String column, List<Relation> reads) {
        Relation parent = reads.get(reads.size() - 1);
        return argumentsOf(test)
                .map(DbtNode.Arguments::field)
                .flatMap(field -> parent.plainColumn(field.asText()))
                .filter(target -> (column + target).matches("\\w+"))
                .filter(target -> ColumnTypes.declared(typeOf(parent, target))
                        .equals(ColumnTypes.declared(typeOf(table.relation(), column))))
                .map(target -> {
                    String to = parent.table().name() + "." + target;
                    ForeignKey key = new ForeignKey(List.of(column), List.of(to));
                    if (!table.contract().foreignKeys.contains(key)) {
                        table.contract().foreignKeys.add(key);
                    }
                    return column + " foreign key to " + to;
                });
    }

    static Type typeOf(Relation relation, String column) {
        return relation.schema().asStruct().fieldType(column);
    }

    /** Whether it is dbt's own test of that name, failing on any row of the whole table. */
    static boolean is(DbtNode test, String name) {
        Config config = test.settings();
        return test.calledMacros().contains("macro.dbt.test_" + name)
                && test.calledMacros().stream()
                        .allMatch(macro -> macro.matches("macro\\.dbt\\.(test_" + name + "|get_where_subquery)"))
                && !config.severity().equalsIgnoreCase("warn")
                && config.where().isEmpty()
                && config.limit().isEmpty()
                && TestSql.same(config.failCalc(), TestSql.COUNT)
                && TestSql.same(config.errorIf(), TestSql.ANY)
                && TestSql.same(config.warnIf(), TestSql.ANY);
    }

    private static Optional<DbtNode.Arguments> argumentsOf(DbtNode test) {
        return Optional.ofNullable(test.testMetadata()).map(DbtNode.GenericTest::kwargs);
    }
}
