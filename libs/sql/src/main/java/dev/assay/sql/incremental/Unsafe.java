package dev.assay.sql.incremental;

import dev.assay.sql.tree.Node;
import java.util.List;

/** A changed row can bear on any row of the result, or the SQL cannot be followed far enough to rule that out. */
final class Unsafe extends RuntimeException {
    /** The first of these that has a location gives the line. */
    final transient List<? extends Node> where;

    Unsafe(Node where, String why) {
        this(List.of(where), why);
    }

    Unsafe(List<? extends Node> where, String why) {
        super(why);
        this.where = where;
    }
}
