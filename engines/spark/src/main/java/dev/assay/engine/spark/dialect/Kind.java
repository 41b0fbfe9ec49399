package dev.assay.engine.spark.dialect;

import dev.assay.sql.tree.Expression;
import java.util.stream.Stream;

/** A family of DuckDB's types, within which one translation holds. A signature has a letter for each operand. */
enum Kind {
    INTEGER('I', "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER"),
    DECIMAL('D', "DECIMAL"),
    DOUBLE('F', "DOUBLE"),
    TEXT('S', "VARCHAR"),
    BOOLEAN('B', "BOOLEAN"),
    DATE('A', "DATE"),
    TIMESTAMP('T', "TIMESTAMP"),
    TIMESTAMPTZ('Z', "TIMESTAMP WITH TIME ZONE"),
    TIME('H', "TIME"),
    INTERVAL('V', "INTERVAL"),
    NULL('N', "\"?NULL\"?"),
    OTHER('X', ".*");

    private final char letter;
    private final String types;

    Kind(char letter, String types) {
        this.letter = letter;
        this.types = types;
    }

    static Kind of(String type) {
        return Stream.of(values())
                .filter(kind -> type.matches(kind.types))
                .findFirst()
                .orElse(OTHER);
    }

    /** In lower case for a text that is written out, and for such a whole number that is not negative. */
    String letterFor(Expression operand) {
        boolean written = operand.literal()
                .filter(literal ->
                        this == TEXT || (this == INTEGER && literal.unscaled().orElse(0L) >= 0))
                .isPresent();
        return String.valueOf(written ? Character.toLowerCase(letter) : letter);
    }
}
