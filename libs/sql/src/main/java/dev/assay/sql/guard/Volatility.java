package dev.assay.sql.guard;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds what makes SQL give another answer on the same rows: the clock, or chance. */
public final class Volatility {
    private static final Pattern FUNCTIONS = Pattern.compile(
            "now|today|ago|(get_)?current_.*|transaction_timestamp|txid_current|random|setseed|uuid(v[47])?|gen_random_uuid|nextval|currval");
    /** These need no brackets, so the parser takes them for columns. */
    private static final Pattern KEYWORDS = Pattern.compile("current_(date|time|timestamp)|localtime(stamp)?");

    private Volatility() {}

    /** The first such thing anywhere in the statement. */
    public static Optional<String> in(ParsedSelect select) {
        return select.query().walk().flatMap(node -> of(node).stream()).findFirst();
    }

    /** The name of what this node calls, if that is volatile. Its children are not looked at. */
    public static Optional<String> of(Node node) {
        if (node instanceof Call call) {
            boolean againstToday = call.name().equals("age") && call.arguments().size() == 1;
            return Optional.of(call.name())
                    .filter(name -> againstToday || FUNCTIONS.matcher(name).matches());
        }
        if (node instanceof Expression.Column column && column.columnNames().size() == 1) {
            return Optional.of(Identifiers.key(column.name())).filter(KEYWORDS.asMatchPredicate());
        }
        boolean sampled = (node instanceof Query.Select select && select.sample() != null)
                || (node instanceof TableRef table && table.sample() != null);
        return sampled ? Optional.of("a sample") : Optional.empty();
    }
}
