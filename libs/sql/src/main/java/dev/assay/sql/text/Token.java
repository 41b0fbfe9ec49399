package dev.assay.sql.text;

import dev.assay.sql.tree.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A piece of SQL's text. The tree says what SQL means; tokens are for editing it and keeping its comments and lines.
 *
 * @param start in characters from the start of the SQL
 */
public record Token(Kind kind, String text, int start) {
    private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
    private static final Pattern NEXT = Pattern.compile(
            "(?<SPACE>[\\s\\h\\x{FEFF}]++)|(?<COMMENT>--[^\\r\\n]*+|/\\*)"
                    + "|(?<STRING>[eE]'(?:[^'\\\\]++|\\\\.|'')*+'?|'(?:[^']++|'')*+'?"
                    + "|(?<tag>\\$(?:[" + LETTER + "][0-9" + LETTER + "]*+)?\\$).*?(?:\\k<tag>|\\z))"
                    + "|(?<QUOTED>\"(?:[^\"]++|\"\")*+\"?)"
                    + "|(?<NUMBER>(?:[0-9][0-9_]*+(?:\\.[0-9_]*+)?|\\.[0-9][0-9_]*+)(?:[eE][-+]?[0-9]++)?)"
                    + "|(?<WORD>[" + LETTER + "][0-9$" + LETTER + "&&[^\\h]]*+)|(?<SYMBOL>.)",
            Pattern.DOTALL);
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    public enum Kind {
        SPACE,
        COMMENT,
        STRING,
        /** A name in double quotes. */
        QUOTED,
        NUMBER,
        WORD,
        /** One character, also of an operator that has several. */
        SYMBOL
    }

    /** Their texts add up to the SQL, which need not be valid. */
    public static List<Token> all(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = NEXT.matcher(sql);
        for (int start = 0; start < sql.length() && next.find(start); ) {
            int end = next.group().equals("/*") ? endOfComment(sql, start) : next.end();
            tokens.add(new Token(kindOf(next), sql.substring(start, end), start));
            start = end;
        }
        return tokens;
    }

    /** Without white space and comments. */
    public static List<Token> code(String sql) {
        return all(sql).stream()
                .filter(token -> token.kind != Kind.SPACE && token.kind != Kind.COMMENT)
                .toList();
    }

    /** For SQL that is edited by its tree: the parser swaps a no-break space for a shorter one, and its locations are then off. */
    public static String withPlainSpaces(String sql) {
        return all(sql).stream()
                .map(token -> token.kind == Kind.SPACE ? token.text.replaceAll("[^\\s]", " ") : token.text)
                .collect(Collectors.joining());
    }

    /** The index of the bracket that closes the one at this index; the number of tokens if none does. */
    public static int closing(List<Token> tokens, int opening) {
        int depth = 0;
        for (int i = opening; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            depth += token.is("(") || token.is("[") || token.is("{") ? 1 : 0;
            depth -= token.is(")") || token.is("]") || token.is("}") ? 1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return tokens.size();
    }

    public int end() {
        return start + text.length();
    }

    /** Whether it is this symbol, or this word in any case and without quotes. */
    public boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && Identifiers.same(text, wordOrSymbol);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    /** Without its quotes, as {@link Identifiers#key} gives it. */
    public String name() {
        return Identifiers.key(
                kind == Kind.QUOTED ? text.replaceAll("^\"|\"\\z", "").replace("\"\"", "\"") : text);
    }

    private static Kind kindOf(Matcher found) {
        for (Kind kind : Kind.values()) {
            if (found.start(kind.name()) >= 0) {
                return kind;
            }
        }
        return Kind.SYMBOL;
    }

    /** Comments nest. */
    private static int endOfComment(String sql, int start) {
        Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length());
        int depth = 0;
        while (mark.find()) {
            depth += mark.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return mark.end();
            }
        }
        return sql.length();
    }
}
