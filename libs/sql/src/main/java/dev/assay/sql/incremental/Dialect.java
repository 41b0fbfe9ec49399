package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import java.util.List;
import java.util.Optional;

/** What the engine is asked about SQL over a model's inputs. */
public interface Dialect {
    Query tree(String sql);

    String sql(Query query);

    /** The SQL of a SELECT with these parts and no others. */
    default String select(Expression item, TableRef from) {
        return sql(Query.Select.of(List.of(item), from));
    }

    default String text(Expression expression) {
        return select(expression, TableRef.Empty.NONE).substring("SELECT ".length());
    }

    /** Empty if the SELECT would not run. */
    Optional<List<TableColumn>> columns(String sql);
}
