package dev.assay.formats.csv;

import dev.assay.contracts.model.ReadSettings;
import java.util.Objects;

/**
 * How a file sets its cells apart.
 *
 * @param spaced whether a space after a delimiter belongs to it
 * @param quote or {@link ReadSettings#NONE}
 * @param escape the quote itself where that is doubled; or {@link ReadSettings#NONE}
 */
public record Dialect(char delimiter, boolean spaced, char quote, char escape) {
    /** RFC 4180's quotes. */
    public static Dialect standard(char delimiter) {
        return new Dialect(delimiter, false, '"', '"');
    }

    static Dialect of(char delimiter, boolean spaced, ReadSettings settings) {
        char quote = Objects.requireNonNullElse(settings.quote(), '"');
        return new Dialect(delimiter, spaced, quote, Objects.requireNonNullElse(settings.escape(), quote));
    }

    boolean hasStandardQuotes() {
        return quote == '"' && escape == '"';
    }

    /** An escape before any other character stays, as in a path or in {@code \N}. */
    String unescaped(String text) {
        if (escape == ReadSettings.NONE || text.indexOf(escape) < 0) {
            return text;
        }
        // Without quotes, PostgreSQL and MySQL write tabs and line ends so.
        String escaped = escape + (quote == ReadSettings.NONE ? delimiter + "\t\n\rtnr" : String.valueOf(quote));
        String meant = escaped.replace("tnr", "\t\n\r");
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            int found = text.charAt(i) == escape && i + 1 < text.length() ? escaped.indexOf(text.charAt(i + 1)) : -1;
            plain.append(found < 0 ? text.charAt(i) : meant.charAt(found));
            i += found < 0 ? 0 : 1;
        }
        return plain.toString();
    }
}
