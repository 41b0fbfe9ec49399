package dev.assay.kit.database;

import dev.assay.api.registry.Rename;
import org.jdbi.v3.core.statement.SqlStatement;

/** Puts a dataset's new name into stored JSON. It edits the text, since jsonb would reorder it, and refuses a NUL. */
public final class RenamedInJson {
    private RenamedInJson() {}

    /** SQL that gives the column's text, for a statement that was given to {@link #about}. */
    public static String text(String column) {
        return "regexp_replace(%s::text, :oldInJson, :newInJson, 'g')".formatted(column);
    }

    /** It also binds {@code :old} and {@code :new}. */
    public static <S extends SqlStatement<S>> S about(Rename dataset, S statement) {
        return statement
                .bind("old", dataset.oldName())
                .bind("new", dataset.newName())
                .bind(
                        "oldInJson",
                        "(\"dataset\": ?\"|\"table\": ?\"(?:bronze|silver|quarantine)\\.)" + dataset.oldName()
                                + "((?:_history)?_v[0-9]+\"|\")")
                .bind("newInJson", "\\1" + dataset.newName() + "\\2");
    }
}
