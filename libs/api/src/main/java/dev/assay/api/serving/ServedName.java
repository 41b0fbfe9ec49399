package dev.assay.api.serving;

import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A name that is to be a table in PostgreSQL, and the model's table that it stands for.
 *
 * @param group the model's {@code publishGroup}
 * @param movingFrom the table that it stands for as long as that exists, while a rename has not finished
 */
public record ServedName(
        TableName name,
        TableName table,
        @Nullable String group,
        @Nullable TableName movingFrom) {}
