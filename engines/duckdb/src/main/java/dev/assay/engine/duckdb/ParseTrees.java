package dev.assay.engine.duckdb;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TreeWriter;
import dev.assay.sql.tree.Trees;

/** Turns a SELECT into its tree, and back. */
final class ParseTrees {
    private ParseTrees() {}

    static Parse parse(Session session, String sql) {
        return Parse.of(one(session, "json_serialize_sql(" + Sql.text(sql) + ")::VARCHAR"));
    }

    static String sqlOf(Session session, Query query) {
        return one(session, "json_deserialize_sql(" + Sql.text(TreeWriter.write(query)) + "::JSON)");
    }

    /** For SQL whose values or types matter: DuckDB prints the double {@code 1.5e0} as the decimal {@code 1.5}. */
    static String exactSqlOf(Session session, Query query) {
        return sqlOf(session, Trees.map(query, ParseTrees::withDoublesCast));
    }

    private static Node withDoublesCast(Node node) {
        if (node instanceof Expression.Constant constant
                && constant.value().type().id().equals("DOUBLE")) {
            Expression digits = new Expression.Constant(
                    Label.NONE, Literal.of(Double.toString(constant.value().asDouble())));
            return new Expression.Cast(
                    constant.label(), digits, constant.value().type(), false);
        }
        return Trees.map(node, ParseTrees::withDoublesCast);
    }

    private static String one(Session session, String expression) {
        return session.list("SELECT " + expression, row -> row.getString(1)).get(0);
    }
}
