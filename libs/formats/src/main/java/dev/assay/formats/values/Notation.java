package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Literals;
import java.util.Optional;

/** Reads a column whose cells may mean one thing under one {@link Convention}, and another under the next. */
public sealed interface Notation permits Numbers, Times {
    /** As {@link ValueReader#judge}, for a text without padding. */
    Outcome judge(String text, Convention convention);

    /** Empty if every convention gives the same, be that a value or a rejection. */
    Optional<Clue> clue(String text);

    default Optional<String> read(String text, Convention convention) {
        return judge(text, convention).value();
    }

    /** For a text that has no value under the convention. */
    default Fault whyNot(String text, Convention convention) {
        if (convention != Convention.TYPED
                && clue(text).filter(clue -> !convention.reads(clue)).isPresent()) {
            return Fault.IN_DOUBT;
        }
        return judge(text, convention) instanceof Fault fault ? fault : Fault.NOT_OF_TYPE;
    }

    /**
     * Empty for a type that has no conventions.
     *
     * @param arrivalYear that of the cells' batch, or {@link ValueReader#ANY_YEAR}
     */
    static Optional<Notation> of(Column column, int arrivalYear) {
        if (Literals.isNumeric(column.type())) {
            return Optional.of(new Numbers(column));
        }
        return Literals.isTemporal(column.type()) ? Optional.of(new Times(column, arrivalYear)) : Optional.empty();
    }

    static Optional<Notation> of(Column column) {
        return of(column, ValueReader.ANY_YEAR);
    }
}
