package dev.assay.contracts.document;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a contract's text from breaking a line of output or steering a terminal. */
public final class Printable {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Printable() {}

    public static String of(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04X".formatted(found.group().codePointAt(0))));
    }
}
