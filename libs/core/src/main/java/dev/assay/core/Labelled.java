package dev.assay.core;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** An enum that users, JSON and ledgers know by its name in lower case. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static <E extends Enum<E> & Labelled> Optional<E> find(Class<E> type, String label) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.label().equalsIgnoreCase(label))
                .findFirst();
    }
}
