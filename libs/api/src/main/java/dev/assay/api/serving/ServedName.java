package dev.assay.api.serving;

import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A name that is to be a table in PostgreSQL, and the model's table that it stands for.
 *
 * @param group the model's {@code publishGroup}
 */
public record ServedName(
        TableName name, TableName table, @Nullable String group) {}
