package dev.assay.engine.duckdb;

import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TreeWriter;

/** Turns a SELECT into its tree, and back. */
final class ParseTrees {
    private ParseTrees() {}

    static Parse parse(Session session, String sql) {
        return Parse.of(one(session, "json_serialize_sql(" + Sql.text(sql) + ")::VARCHAR"));
    }

    static String sqlOf(Session session, Query query) {
        return one(session, "json_deserialize_sql(" + Sql.text(TreeWriter.write(query)) + "::JSON)");
    }

    private static String one(Session session, String expression) {
        return session.list("SELECT " + expression, row -> row.getString(1)).get(0);
    }
}
