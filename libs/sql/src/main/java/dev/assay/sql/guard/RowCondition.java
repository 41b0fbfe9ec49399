package dev.assay.sql.guard;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** A user's condition that depends on one row alone, so that a rebuild judges each row as its load did. */
public final class RowCondition {
    private final Set<String> names = new HashSet<>();

    /** @param select of the condition and nothing else */
    public RowCondition(ParsedSelect select) {
        if (!(select.query() instanceof Query.Select query)
                || query.selectList().size() != 1
                || !select.references().isEmpty()) {
            throw refusal("it must be one condition on the row's own columns");
        }
        query.walk().forEach(this::visit);
    }

    public boolean mentions(String column) {
        return names.contains(column.toLowerCase(Locale.ROOT));
    }

    private void visit(Node node) {
        if (node instanceof Expression.Subquery
                || node instanceof Call.Window
                || node instanceof Expression.Star
                || node instanceof Expression.Positional) {
            throw refusal("it may name the row's own columns, but no subquery, window or star");
        }
        Volatility.of(node).ifPresent(name -> {
            throw refusal(name + " would give another answer when the table is rebuilt");
        });
        if (node instanceof Expression.Column column) {
            column.columnNames().forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
        }
    }

    private static AssayException refusal(String why) {
        return new AssayException(ErrorCode.SQL_NOT_ALLOWED, why + ".");
    }
}
