package dev.assay.sources;

import java.util.Optional;

/** The SELECT that a source runs in its own database. */
public final class SourceQuery {
    private SourceQuery() {}

    /** A second statement could end the read-only transaction. */
    public static Optional<String> objection(String query) {
        return withoutEnd(query).contains(";")
                ? Optional.of("A query is one SELECT, with no semicolon but at its end. Within a text, write chr(59).")
                : Optional.empty();
    }

    public static String withoutEnd(String query) {
        return query.strip().replaceFirst(";$", "");
    }
}
