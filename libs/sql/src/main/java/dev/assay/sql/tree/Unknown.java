package dev.assay.sql.tree;

import java.util.List;

/** Stands for a node whose kind, or one of whose fields, the tree has no place for. Anything may be inside it. */
public record Unknown(Label label, String kind) implements Query, TableRef, Expression, Modifier {
    @Override
    public Part.With with() {
        return Part.With.NONE;
    }

    @Override
    public List<Modifier> modifiers() {
        return List.of();
    }
}
