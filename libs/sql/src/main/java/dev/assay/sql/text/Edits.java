package dev.assay.sql.text;

import dev.assay.sql.tree.Node;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Changes to some SQL's text, each placed by the text as it was. */
public final class Edits {
    private final String sql;
    private final List<Token> code;
    /** Of each token, in bytes, as the parser counts. */
    private final int[] locations;

    private final List<Edit> edits = new ArrayList<>();

    private record Edit(int start, int end, String text) {}

    public Edits(String sql) {
        this.sql = sql;
        this.code = Token.code(sql);
        this.locations = new int[code.size()];
        for (int i = 0, from = 0, bytes = 0;
                i < locations.length;
                from = code.get(i++).start()) {
            bytes += sql.substring(from, code.get(i).start()).getBytes(StandardCharsets.UTF_8).length;
            locations[i] = bytes;
        }
    }

    /** The tokens without white space and comments. */
    public List<Token> code() {
        return code;
    }

    /** Whether there is a token at the index, and it is this word or symbol. */
    public boolean has(int index, String wordOrSymbol) {
        return index >= 0 && index < code.size() && code.get(index).is(wordOrSymbol);
    }

    /** The index of the token at which the parser has placed a node of this SQL's tree. */
    public Optional<Integer> indexOf(Node node) {
        return Optional.of(Arrays.binarySearch(locations, node.label().location()))
                .filter(index -> index >= 0);
    }

    /** Replaces the tokens from the first to the last index, and what is between them. */
    public void replace(int first, int last, String text) {
        edits.add(new Edit(code.get(first).start(), code.get(last).end(), text));
    }

    public void insertAfter(int index, String text) {
        edits.add(new Edit(code.get(index).end(), code.get(index).end(), text));
    }

    /** An edit within one that replaces more is left out. */
    public String result() {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Edit edit :
                edits.stream().sorted(Comparator.comparing(Edit::start)).toList()) {
            if (edit.start >= done) {
                result.append(sql, done, edit.start).append(edit.text);
                done = edit.end;
            }
        }
        return result.append(sql, done, sql.length()).toString();
    }
}
