package dev.assay.engine.duckdb;

import dev.assay.core.ColumnNames;
import dev.assay.engine.Eraser.Sought;
import dev.assay.engine.Eraser.Striking;
import dev.assay.sealing.Mentions;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Recognises a person by their id and values, in a table that has no keys to say whose a row is. */
final class SoughtSql {
    private static final Mentions NO_MENTIONS = new Mentions(List.of());

    private SoughtSql() {}

    /** By column, for those that could hold anything. */
    static Map<String, String> tests(PlannedFiles rows, Sought sought) {
        Map<String, String> tests = new LinkedHashMap<>();
        for (NestedField field : rows.schema().columns()) {
            String text = "CAST(" + Sql.name(field.name()) + " AS VARCHAR)";
            List<String> ways = new ArrayList<>();
            if (!sought.mentions().isEmpty()
                    && (field.type().isNestedType() || field.type().typeId() == Type.TypeID.STRING)) {
                ways.add(WipingSql.mentions(text, sought.mentions()));
            }
            if (!sought.ids().isEmpty() && sought.idColumns().test(field.name())) {
                ways.add(text + " IN (" + Sql.texts(sought.ids()) + ")");
            }
            if (!ways.isEmpty() && (!ColumnNames.isReserved(field.name()) || SealedColumns.isSealed(field))) {
                tests.put(field.name(), "(" + String.join(" OR ", ways) + ")");
            }
        }
        return tests;
    }

    /** The relation of the rows that stay, with the cells emptied that are not to. */
    static String without(PlannedFiles rows, String relation, Striking striking) {
        Map<String, String> emptiedWhere =
                tests(rows, new Sought(striking.mentions(), striking.ids(), striking.references()::contains));
        emptiedWhere.keySet().removeAll(striking.idColumns());
        striking.emptied().forEach(column -> emptiedWhere.put(column, "true"));
        String cells = Sql.join(
                rows.schema().columns(),
                field -> "CASE WHEN %s THEN NULL ELSE %s END AS %2$s"
                        .formatted(emptiedWhere.getOrDefault(field.name(), "false"), Sql.name(field.name())));
        return "(SELECT %s FROM (FROM %s WHERE (%s) IS NOT TRUE))".formatted(cells, relation, isTheirs(rows, striking));
    }

    private static String isTheirs(PlannedFiles rows, Striking striking) {
        Map<String, String> byId = tests(rows, new Sought(NO_MENTIONS, striking.ids(), striking.idColumns()::contains));
        Map<String, String> byMention = tests(rows, new Sought(striking.mentions(), List.of(), column -> false));
        byMention.keySet().removeAll(striking.emptied());
        String hasAnId = Sql.any(striking.idColumns(), column -> Sql.name(column) + " IS NOT NULL");
        return "%s OR (NOT %s AND %s)"
                .formatted(Sql.any(byId.values(), test -> test), hasAnId, Sql.any(byMention.values(), test -> test));
    }
}
