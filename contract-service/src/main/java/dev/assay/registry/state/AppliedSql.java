package dev.assay.registry.state;

import dev.assay.core.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * SQL that a model has, or once had.
 *
 * @param author null, as is {@code appliedAt}, for what an earlier release applied
 */
public record AppliedSql(
        TableName model,
        long revision,
        String sql,
        @Nullable String author,
        @Nullable Instant appliedAt) {}
