package dev.assay.sql.incremental;

import dev.assay.sql.tree.TableRef.Table;

/** The rows that a mention of a table stands for in a trail. The engine keeps each kind in a catalog of its own. */
public enum Version {
    /** As the model was last built from. */
    OLD("assay_old"),
    NEW(""),
    /** The rows that came, and those that went. */
    CHANGED("assay_changed");

    private final String catalog;

    Version(String catalog) {
        this.catalog = catalog;
    }

    public String catalog() {
        return catalog;
    }

    Table of(Table mention) {
        return new Table(
                mention.label(),
                mention.sample(),
                catalog,
                mention.schema(),
                mention.name(),
                mention.columnAliases(),
                mention.at(),
                null);
    }
}
