package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Takes {@code Paid} or {@code "paid "} for the listed value {@code paid}, where no other listed value is spelt alike.
 *
 * @param byFold by {@link #fold}
 */
public record Spellings(List<String> listed, Map<String, String> byFold) {
    public static Spellings of(Column column) {
        List<String> listed =
                column.type() == ColumnType.Scalar.TEXT ? column.constraints().allowedValues() : List.of();
        Map<String, String> byFold = new TreeMap<>();
        listed.stream()
                .distinct()
                .collect(Collectors.groupingBy(Spellings::fold))
                .forEach((fold, alike) -> {
                    if (alike.size() == 1) {
                        byFold.put(fold, alike.get(0));
                    }
                });
        return new Spellings(listed, byFold);
    }

    /** Empty for a text that is listed as it is, or fits none. */
    public Optional<String> respelt(String text) {
        return byFold.isEmpty() || listed.contains(text)
                ? Optional.empty()
                : Optional.ofNullable(byFold.get(fold(text)));
    }

    /** Letter by letter, as SQL's {@code lower} does it. */
    private static String fold(String text) {
        return Normalizer.normalize(ValueReader.unpadded(text), Normalizer.Form.NFC)
                .codePoints()
                .map(Character::toLowerCase)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
