package dev.assay.sealing;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds values in text, each as a whole: {@code ada@example.com} is not in {@code not.ada@example.com}. Case does not count. */
public final class Mentions {
    private static final String WORD = "a-zA-Z0-9\\x{C0}-\\x{1FFF}";

    /** These join words into one, as in an address, an id or a decimal number. */
    private static final String JOINING = "@._+\\-";

    private static final int PIECE_CHARS = 1 << 16;
    private static final int OVERLAP_CHARS = 1 << 10;

    /** DuckDB limits the size of one. */
    private static final int VALUES_IN_A_PATTERN = 50;

    private final List<Pattern> patterns = new ArrayList<>();

    public Mentions(List<String> values) {
        for (int from = 0; from < values.size(); from += VALUES_IN_A_PATTERN) {
            patterns.add(Pattern.compile(
                    "(?i)(^|[^%1$s%2$s]|(?:^|[^%1$s])[%2$s])(?:%3$s)($|[^%1$s%2$s]|[%2$s](?:$|[^%1$s]))"
                            .formatted(
                                    WORD,
                                    JOINING,
                                    values.subList(from, Math.min(values.size(), from + VALUES_IN_A_PATTERN)).stream()
                                            .map(value -> value.replaceAll("\\p{Punct}", "\\\\$0"))
                                            .collect(Collectors.joining("|"))),
                    Pattern.UNICODE_CASE));
        }
    }

    public boolean isEmpty() {
        return patterns.isEmpty();
    }

    /** Any of them may match. Java and DuckDB read them alike. */
    public List<String> patterns() {
        return patterns.stream().map(Pattern::pattern).toList();
    }

    public boolean areIn(CharSequence text) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(text).find());
    }

    /** Empty if none was found, and the file is not plain UTF-8. */
    public Optional<Boolean> areInFile(Path file) {
        try (Reader in = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
            char[] piece = new char[PIECE_CHARS];
            String text = "";
            boolean plain = true;
            for (int read = in.read(piece); read >= 0; read = in.read(piece)) {
                text = text.substring(Math.max(0, text.length() - OVERLAP_CHARS)) + new String(piece, 0, read);
                if (areIn(text)) {
                    return Optional.of(true);
                }
                plain &= text.indexOf('\0') < 0 && text.indexOf('\uFFFD') < 0;
            }
            return plain ? Optional.of(false) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String replace(String text, String with) {
        String replacement = "$1" + Matcher.quoteReplacement(with) + "$2";
        String result = text;
        for (Pattern pattern : patterns) {
            // Twice, since two neighbours share the character between them.
            result = pattern.matcher(pattern.matcher(result).replaceAll(replacement))
                    .replaceAll(replacement);
        }
        return result;
    }
}
