package dev.assay.sql.lineage;

import com.fasterxml.jackson.databind.JsonNode;

/** The SQL does something that the analysis cannot follow for certain. */
final class CannotTell extends RuntimeException {
    final transient JsonNode where;

    CannotTell(JsonNode where, String what) {
        super(what);
        this.where = where;
    }
}
