package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;

/** A row can bear on another partition than its own, or the SQL cannot be followed far enough to rule that out. */
final class Unsafe extends RuntimeException {
    final transient JsonNode where;

    Unsafe(JsonNode where, String why) {
        super(why);
        this.where = where;
    }
}
