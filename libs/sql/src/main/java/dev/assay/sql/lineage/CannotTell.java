package dev.assay.sql.lineage;

import dev.assay.sql.tree.Node;
import java.util.Locale;

/** The SQL does something that the analysis cannot follow for certain. */
final class CannotTell extends RuntimeException {
    final transient Node where;

    CannotTell(Node where, String what) {
        super(what);
        this.where = where;
    }

    /** Of a node of a kind that lineage has no rule for. */
    CannotTell(Node where) {
        this(where, "a " + where.kind().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
}
