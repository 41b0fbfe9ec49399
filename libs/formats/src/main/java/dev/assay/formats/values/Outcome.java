package dev.assay.formats.values;

import java.util.Optional;

/** What a text means in a column's type, or why it means nothing there. */
public sealed interface Outcome permits Outcome.Value, Fault {
    /** @param canonical text that any engine casts alike */
    record Value(String canonical) implements Outcome {}

    static Outcome of(Optional<String> canonical) {
        return canonical.<Outcome>map(Value::new).orElse(Fault.NOT_OF_TYPE);
    }

    default Optional<String> value() {
        return this instanceof Value value ? Optional.of(value.canonical()) : Optional.empty();
    }
}
