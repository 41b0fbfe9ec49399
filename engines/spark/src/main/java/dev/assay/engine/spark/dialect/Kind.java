package dev.assay.engine.spark.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.engine.duckdb.TypedSelect;
import java.util.List;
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

    static Kind of(JsonNode operand) {
        String type = TypedSelect.typeOf(operand);
        return Stream.of(values())
                .filter(kind -> type.matches(kind.types))
                .findFirst()
                .orElse(OTHER);
    }

    /** In lower case for a text that is written out, and for such a whole number that is not negative. */
    static String signature(List<JsonNode> operands) {
        StringBuilder letters = new StringBuilder();
        for (JsonNode operand : operands) {
            Kind kind = of(operand);
            boolean written = isConstant(operand)
                    && (kind == TEXT
                            || (kind == INTEGER && operand.at("/value/value").asLong() >= 0));
            letters.append(written ? Character.toLowerCase(kind.letter) : kind.letter);
        }
        return letters.toString();
    }

    static boolean isConstant(JsonNode operand) {
        return operand.path("class").asText().equals("CONSTANT");
    }

    /** For a message. */
    static String names(List<JsonNode> operands) {
        return Sql.list(
                operands,
                operand -> TypedSelect.typeOf(operand).isEmpty()
                        ? "a type that is not known"
                        : TypedSelect.typeOf(operand));
    }
}
