package dev.assay.engine.spark;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.tables.Layouts;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** A dataset's columns in SQL. They are {@code v0}, {@code v1} and so on, so that no user's name hides another. */
record Values(Dataset dataset) {
    int width() {
        return dataset.columns().size();
    }

    Column column(int index) {
        return dataset.columns().get(index);
    }

    Type type(int index) {
        return Layouts.typeOf(column(index).type());
    }

    int indexOf(String name) {
        return dataset.columns().stream().map(Column::name).toList().indexOf(name);
    }

    String of(String name) {
        return "v" + indexOf(name);
    }

    /** An expression for each column, with commas between. */
    String each(IntFunction<String> toSql) {
        return Sql.list(width(), toSql);
    }

    String all() {
        return each(i -> "v" + i);
    }

    String key() {
        return Sql.list(dataset.key(), this::of);
    }
}
