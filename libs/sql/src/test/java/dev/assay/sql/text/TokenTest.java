package dev.assay.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TokenTest {
    @Test
    void nothingWithinAStringACommentOrAQuotedNameIsCode() {
        assertThat(Token.code(
                        "a /* ( /* ' */ ) */ 'it''s -- (' -- \"\n\"x \"\" y\".é1 $q$ $$ ' $q$ E'\\'' 1.5e-3::int"))
                .extracting(Token::text)
                .containsExactly(
                        "a",
                        "'it''s -- ('",
                        "\"x \"\" y\"",
                        ".",
                        "é1",
                        "$q$ $$ ' $q$",
                        "E'\\''",
                        "1.5e-3",
                        ":",
                        ":",
                        "int");
    }

    @Test
    void theTokensOfAnyTextAddUpToIt() {
        Random random = new Random(7);
        String[] pieces = "' \" $ $a$ -- /* */ \\ E e 1 . \n ( 😀 \u00A0 x".split(" ", -1);
        for (int i = 0; i < 2000; i++) {
            String sql = random.ints(12, 0, pieces.length)
                    .mapToObj(index -> pieces[index])
                    .collect(Collectors.joining());

            assertThat(Token.all(sql).stream().map(Token::text).collect(Collectors.joining()))
                    .isEqualTo(sql);
        }
    }

    @Test
    void editsKeepWhatLiesBetweenThem() {
        Edits edits = new Edits("select /* é */ f(a, [b]) from t");
        edits.replace(1, Token.closing(edits.code(), 2), "1");
        edits.replace(3, 3, "lost");
        edits.insertAfter(edits.code().size() - 1, " u");

        assertThat(edits.result()).isEqualTo("select /* é */ 1 from t u");
    }
}
