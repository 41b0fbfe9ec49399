package dev.assay.kit.database;

import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.SqlStatement;

/** Takes the values that rejections quote out of stored JSON. They were recorded before the data was marked as personal. */
public final class Examples {
    /** The rest of a JSON string, as a pattern of PostgreSQL's. */
    public static final String IN_A_STRING = "(\\\\.|[^\"\\\\])*";

    private Examples() {}

    /** A pattern for JSON that names one of the datasets, or one of their silver tables. */
    public static String naming(List<String> datasets) {
        return "\"(silver\\.)?(" + String.join("|", datasets) + ")(_v[0-9]+)?\"";
    }

    /** True of a row that has any, in a statement that was given to {@link #about}. */
    public static String areIn(String column) {
        return "%1$s::text ~ :example AND %1$s::text ~ :about".formatted(column);
    }

    public static <S extends SqlStatement<S>> S about(List<String> datasets, S statement) {
        return statement.bind("example", "\"example\":\"" + IN_A_STRING + "\"").bind("about", naming(datasets));
    }

    /** @param column of the type {@code json} */
    public static void forget(Jdbi jdbi, String table, String column, List<String> datasets) {
        jdbi.useHandle(handle -> about(datasets, handle.createUpdate("""
                        UPDATE %1$s SET %2$s = regexp_replace(
                            regexp_replace(%2$s::text, :example, '"example":null', 'g'), :strays, '"stray_values":[]', 'g')::json
                        WHERE %3$s
                        """.formatted(table, column, areIn(column))))
                .bind("strays", "\"stray_values\":\\[(\"" + IN_A_STRING + "\",?)+\\]")
                .execute());
    }
}
