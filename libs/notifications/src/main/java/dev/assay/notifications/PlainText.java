package dev.assay.notifications;

import java.util.regex.Pattern;

/** Fits users' text into places that limit its characters or its length. */
final class PlainText {
    private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final String REPLACEMENT = "\uFFFD";

    private PlainText() {}

    /** PostgreSQL refuses the NUL character. */
    static String storable(String text) {
        return text.replace("\0", REPLACEMENT);
    }

    static String oneLine(String text, int longest) {
        return clipped(BREAKS.matcher(text).replaceAll(" ").strip(), longest);
    }

    /** The subject and the lines as one text, for people to read. */
    static String of(Event event) {
        String text = event.subject() + "\n\n" + String.join("\n", event.lines());
        return CONTROLS.matcher(text.replaceAll("\\R", "\n").stripTrailing()).replaceAll(REPLACEMENT);
    }

    static String clipped(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        int end = longest - 1;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "…";
    }
}
