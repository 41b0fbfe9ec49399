package dev.assay.project;

import dev.assay.core.ErrorCode;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.Query;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A SELECT's text with its tree. */
final class ParsedText {
    private final String sql;
    private final Edits edits;
    private final Query query;

    private ParsedText(String sql, Query query) {
        this.sql = sql;
        this.edits = new Edits(sql);
        this.query = query;
    }

    /** @throws ParsedSelect.Refusal unless it is one SELECT */
    static ParsedText of(String written, Function<String, Parse> parser) {
        String sql = Token.withPlainSpaces(written);
        Parse parse = parser.apply(sql);
        return new ParsedText(
                sql,
                parse.statements().size() == 1
                        ? parse.statements().get(0)
                        : ParsedSelect.of(sql, parse, null).query());
    }

    String sql() {
        return sql;
    }

    Query query() {
        return query;
    }

    Edits edits() {
        return edits;
    }

    Token token(int index) {
        return edits.code().get(index);
    }

    /** The index of the node's first token, if that is this name. After INTERVAL it is placed at a bracket before it. */
    Optional<Integer> indexOf(Node node, String name) {
        return edits.indexOf(node)
                .flatMap(from -> Stream.iterate(from, index -> index + 1)
                        .filter(index -> !edits.has(index, "("))
                        .findFirst())
                .filter(index -> token(index).isName() && token(index).name().equals(name));
    }

    ParsedSelect.Refusal refusal(Node node, String message) {
        int line = edits.indexOf(node)
                .map(index -> OneLine.breaksIn(sql.substring(0, token(index).start())) + 1)
                .orElse(0);
        return new ParsedSelect.Refusal(ErrorCode.SQL_INVALID, line, message);
    }
}
