package dev.assay.project;

import dev.assay.sql.text.Token;

/** Writes SQL without line breaks, so that putting it into a model moves none of the model's lines. */
final class OneLine {
    private OneLine() {}

    /** Comments go, and each gap becomes one space. */
    static String of(String sql) {
        StringBuilder line = new StringBuilder();
        int end = 0;
        for (Token token : Token.code(sql)) {
            line.append(token.start() > end && !line.isEmpty() ? " " : "").append(textOf(token));
            end = token.end();
        }
        return line.toString();
    }

    static String quoted(String text) {
        String plain = "'" + text.replace("'", "''") + "'";
        return hasBreak(text) ? "E" + escapeBreaks(plain.replace("\\", "\\\\")) : plain;
    }

    static int breaksIn(String text) {
        return (int) text.chars().filter(c -> c == '\n').count();
    }

    /** A line break in a string is LF however the file was saved. */
    private static String textOf(Token token) {
        if (token.kind() != Token.Kind.STRING || !hasBreak(token.text())) {
            return token.text();
        }
        String text = token.text().replace("\r\n", "\n");
        if (text.startsWith("$")) {
            String tag = text.substring(0, text.indexOf('$', 1) + 1);
            return text.endsWith(tag) ? quoted(text.substring(tag.length(), text.length() - tag.length())) : text;
        }
        return text.startsWith("'") ? "E" + escapeBreaks(text.replace("\\", "\\\\")) : escapeBreaks(text);
    }

    private static String escapeBreaks(String text) {
        return text.replace("\n", "\\n").replace("\r", "\\r");
    }

    private static boolean hasBreak(String text) {
        return text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }
}
