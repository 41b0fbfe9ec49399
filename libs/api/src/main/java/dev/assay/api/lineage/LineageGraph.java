package dev.assay.api.lineage;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tables or columns, and what flows between them.
 *
 * @param root the id of the node that was asked about; null for the graph of all tables
 */
public record LineageGraph(@Nullable String root, List<Node> nodes, List<Edge> edges) {

    public enum Direction implements Labelled {
        UPSTREAM,
        DOWNSTREAM,
        BOTH
    }

    public enum Kind implements Labelled {
        SOURCE,
        TABLE,
        COLUMN,
        /** Among columns: which rows a table has, which bears on each of its columns. */
        ROWS,
        CONSUMER
    }

    /**
     * @param id a table's name, with {@code .column} for a column; else it starts with its kind and a colon
     * @param name for a person
     * @param column a dotted path
     * @param doubt why what lies upstream of it cannot be told for certain
     */
    public record Node(
            String id,
            Kind kind,
            String name,
            @Nullable TableName table,
            @Nullable String column,
            @Nullable String doubt) {}

    /**
     * In the direction in which data flows.
     *
     * @param roles empty where no column is at its start
     */
    public record Edge(String from, String to, List<Role> roles) {}
}
