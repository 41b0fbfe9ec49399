package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Literals;
import java.util.Optional;

/** Reads a column whose cells may mean one thing under one {@link Convention}, and another under the next. */
public sealed interface Notation permits Numbers, Times {
    /** As {@link ValueReader#read}, for a text without padding. */
    Optional<String> read(String text, Convention convention);

    /** Empty if every convention gives the same, be that a value or a rejection. */
    Optional<Clue> clue(String text);

    /** Empty for a type that has no conventions. */
    static Optional<Notation> of(Column column) {
        if (Literals.isNumeric(column.type())) {
            return Optional.of(new Numbers(column.type()));
        }
        return Literals.isTemporal(column.type()) ? Optional.of(new Times(column)) : Optional.empty();
    }
}
