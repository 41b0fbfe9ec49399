package dev.assay.sql.tree;

/** A CTE's name. Its definition and every reference to it share this object, so it is compared by identity. */
public final class CteName {
    private final String text;

    CteName(String text) {
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }
}
