package dev.assay.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Column;
import dev.assay.formats.values.Convention;
import dev.assay.formats.values.Notation;
import dev.assay.formats.values.ValueReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.regex.Pattern;

/** Any cell is read or rejected, in every type. A scalar reads back as itself, and a plain number keeps its worth. */
public final class ValueFuzzer {
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[+-]?[0-9]+(\\.[0-9]+)?([eE][+-]?[0-9]{1,3})?");
    private static final Set<String> EXACT = Set.of("id", "qty", "price");
    private static final Set<String> NESTED = Set.of("tags", "box");
    private static final IdentityHashMap<Column, ValueReader> READERS = new IdentityHashMap<>();

    static {
        Fixtures.DATASET.columns().forEach(column -> READERS.put(column, ValueReader.of(column)));
    }

    private ValueFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String cell = new String(input, StandardCharsets.UTF_8);
        READERS.forEach((column, reader) -> {
            reader.read(cell).filter(value -> !NESTED.contains(column.name())).ifPresent(value -> {
                assertThat(reader.read(value))
                        .as("%s, read again as %s", value, column.name())
                        .hasValue(value);
                if (EXACT.contains(column.name()) && PLAIN_NUMBER.matcher(cell).matches()) {
                    assertThat(new BigDecimal(value)).isEqualByComparingTo(cell);
                }
            });
            Notation.of(column).ifPresent(notation -> survey(notation, ValueReader.unpadded(cell)));
        });
    }

    private static void survey(Notation notation, String cell) {
        notation.clue(cell);
        for (Convention convention : Convention.values()) {
            notation.read(cell, convention);
        }
    }
}
