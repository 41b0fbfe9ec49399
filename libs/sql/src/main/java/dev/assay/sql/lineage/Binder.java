package dev.assay.sql.lineage;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Query;
import java.util.List;
import java.util.Map;

/** What the engine is asked, where an imitation of it would be a guess. */
public interface Binder {
    boolean isAggregate(String function);

    /** The name of the column that this expression gives without AS. */
    String nameOf(Expression expression);

    /** Those of the columns that a COLUMNS(...) or a {@code * LIKE} takes, each with the name that it gives them. */
    Map<String, String> pick(Expression star, List<String> columns);

    /** Whether this query would run on the same tables. */
    boolean binds(Query query);
}
