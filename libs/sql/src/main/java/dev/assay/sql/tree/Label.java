package dev.assay.sql.tree;

/**
 * What an expression or a table reference is called, and where it is written.
 *
 * @param location in bytes from the start of the SQL; negative if the parser gives none
 */
public record Label(String alias, int location) {
    public static final Label NONE = new Label("", -1);

    public Label as(String newAlias) {
        return new Label(newAlias, location);
    }
}
