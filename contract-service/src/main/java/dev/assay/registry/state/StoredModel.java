package dev.assay.registry.state;

import dev.assay.contracts.model.Version;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param reads as its SQL names them, so that an alias follows the majors */
public record StoredModel(
        TableName table,
        String file,
        String sql,
        List<TableName> reads,
        @Nullable OwnContract contract) {

    public record OwnContract(String id, Version version) {}

    public StoredModel with(OwnContract own) {
        return new StoredModel(table, file, sql, reads, own);
    }
}
