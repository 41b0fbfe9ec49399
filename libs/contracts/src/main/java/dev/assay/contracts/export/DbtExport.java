package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.Wording;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes a dbt properties file. dbt runs such a file through Jinja and pastes values into SQL, so both are escaped. */
final class DbtExport {
    private static final Pattern JINJA_OPENING = Pattern.compile("\\{(?=[{%#])");
    private static final Pattern HARMLESS_VALUE = Pattern.compile("[\\p{L}\\p{N} _.:/+-]*");

    /** The words that DuckDB does not take for the name of a column. */
    private static final Set<String> RESERVED = Set.of("""
            all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast
            check collate collation column columns concurrently constraint create cross default deferrable desc
            describe distinct do else end except false fetch for foreign freeze from full generated glob group
            having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit map
            natural not notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider placing
            positional primary qualify references returning right select semi show similar some struct summarize
            symmetric table tablesample then to trailing true try_cast union unique unpack unpivot using variadic
            verbose when where window with""".split("\\s+"));

    private DbtExport() {}

    static ObjectNode of(Contract contract) {
        return Trees.object()
                .put("version", 2)
                .set(
                        "models",
                        Trees.array(contract.datasets().stream()
                                .map(DbtExport::model)
                                .toList()));
    }

    private static ObjectNode model(Dataset dataset) {
        ObjectNode model = Trees.object().put("name", dataset.name());
        describe(dataset.wording(), model);
        // dbt enforces only a contract that has every column's type.
        boolean typed = dataset.columns().stream().allMatch(DbtExport::isTyped);
        model.putObject("config").putObject("contract").put("enforced", typed);
        if (dataset.load().mode() != LoadSettings.Mode.APPEND) {
            List<String> key = dataset.key().stream()
                    .map(name -> unrendered(isPlain(name) ? name : SqlExport.name(name)))
                    .toList();
            model.putArray("constraints").addObject().put("type", "primary_key").set("columns", Trees.texts(key));
        }
        return model.set(
                "columns",
                Trees.array(dataset.columns().stream().map(DbtExport::column).toList()));
    }

    private static ObjectNode column(Column column) {
        ObjectNode entry = Trees.object().put("name", unrendered(column.name().replace("\"", "\"\"")));
        if (!isPlain(column.name())) {
            entry.put("quote", true);
        }
        describe(column.wording(), entry);
        Trees.putIfAny(entry, "data_type", isTyped(column) ? unrendered(SqlExport.type(column.type())) : null);
        ArrayNode tests = Trees.array(List.of());
        if (column.required()) {
            entry.putArray("constraints").addObject().put("type", "not_null");
            tests.add("not_null");
        }
        if (column.unique()) {
            tests.add("unique");
        }
        if (!column.constraints().allowedValues().isEmpty()) {
            acceptedValues(
                    column, tests.addObject().putObject("accepted_values").putObject("arguments"));
        }
        Trees.setIfAny(entry, "data_tests", tests);
        return entry;
    }

    /** dbt would put quotes around a value without escaping it, so an odd one is given as finished SQL. */
    private static void acceptedValues(Column column, ObjectNode arguments) {
        List<String> values = column.constraints().allowedValues();
        if (values.stream().allMatch(HARMLESS_VALUE.asMatchPredicate())) {
            arguments.set("values", Trees.allowedValues(column));
            if (Literals.isNumeric(column.type())) {
                arguments.put("quote", false);
            }
        } else {
            arguments.set(
                    "values",
                    Trees.texts(values.stream()
                            .map(value -> JINJA_OPENING
                                    .matcher(SqlExport.value(column, value))
                                    .replaceAll("{' || '"))
                            .toList()));
            arguments.put("quote", false);
        }
    }

    private static void describe(Wording wording, ObjectNode owner) {
        String description = wording.description();
        Trees.putIfAny(owner, "description", description == null ? null : unrendered(description));
    }

    private static boolean isTyped(Column column) {
        return column.withParts().noneMatch(Column::untyped);
    }

    private static boolean isPlain(String name) {
        return name.matches("[a-z_][a-z0-9_]*") && !RESERVED.contains(name);
    }

    /** A space, not a Jinja escape: dbt renders some keys twice, and the second pass would run what the first restored. */
    private static String unrendered(String text) {
        return JINJA_OPENING.matcher(text).replaceAll("{ ");
    }
}
