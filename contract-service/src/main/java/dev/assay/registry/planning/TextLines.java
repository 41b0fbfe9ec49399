package dev.assay.registry.planning;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Places a finding by a file's text. Lines count from 1, and 0 stands for none. */
final class TextLines {
    private TextLines() {}

    static int first(String text, Predicate<String> wanted) {
        List<String> lines = text.lines().toList();
        return IntStream.rangeClosed(1, lines.size())
                .filter(number -> wanted.test(lines.get(number - 1)))
                .findFirst()
                .orElse(0);
    }

    /** In any letter case. */
    static int firstWith(String text, String part) {
        return first(text.toLowerCase(Locale.ROOT), line -> line.contains(part.toLowerCase(Locale.ROOT)));
    }
}
