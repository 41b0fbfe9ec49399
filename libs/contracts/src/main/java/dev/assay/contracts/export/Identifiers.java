package dev.assay.contracts.export;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Hands out the names of one scope, for languages that allow only ASCII letters, digits and underscores. */
final class Identifiers {
    private final Set<String> taken = new HashSet<>();

    /** As close to the name as the language allows. */
    String field(String name) {
        return claim(ascii(name));
    }

    String type(String name) {
        return claim(Arrays.stream(ascii(name).split("_"))
                .filter(word -> !word.isEmpty())
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining()));
    }

    static String ascii(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFD)
                .replaceAll("\\p{M}", "")
                .replaceAll("\\W+", "_");
        return plain.matches("_*[A-Za-z].*") ? plain : "n" + plain;
    }

    /** Protobuf takes names that differ only in case or underscores for one. */
    private String claim(String wanted) {
        String name = wanted;
        for (int copy = 2; !taken.add(name.replace("_", "").toLowerCase(Locale.ROOT)); copy++) {
            name = wanted + "_" + copy;
        }
        return name;
    }
}
