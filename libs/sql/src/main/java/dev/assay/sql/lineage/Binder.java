package dev.assay.sql.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** What the engine is asked, where an imitation of it would be a guess. Each node is a part of its parse tree. */
public interface Binder {
    boolean isAggregate(String function);

    /** The name of the column that this expression gives without AS. */
    String nameOf(JsonNode expression);

    /** Those of the columns that a COLUMNS(...) or a {@code * LIKE} takes, each with the name that it gives them. */
    Map<String, String> pick(JsonNode star, List<String> columns);

    /** Whether this query would run on the same tables. */
    boolean binds(JsonNode query);
}
