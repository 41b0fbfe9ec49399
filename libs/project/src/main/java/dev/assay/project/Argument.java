package dev.assay.project;

import dev.assay.sql.text.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One item of a list in brackets, as {@code a} or {@code b := 2}.
 *
 * @param name empty for a positional one
 * @param first the index of its value's first token
 * @param end the index after its value's last
 */
record Argument(String name, int first, int end) {
    static List<Argument> within(List<Token> code, int opening) {
        List<Argument> all = new ArrayList<>();
        int closing = Token.closing(code, opening);
        int first = opening + 1;
        while (first < closing) {
            int end = first;
            while (end < closing && !code.get(end).is(",")) {
                end = Token.closing(code, end) + 1;
            }
            boolean named = end - first > 3
                    && code.get(first).isName()
                    && Set.of(":=", "=>")
                            .contains(code.get(first + 1).text()
                                    + code.get(first + 2).text());
            all.add(named ? new Argument(code.get(first).name(), first + 3, end) : new Argument("", first, end));
            first = end + 1;
        }
        return all;
    }
}
