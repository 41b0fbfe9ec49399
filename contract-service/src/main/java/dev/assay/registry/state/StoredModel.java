package dev.assay.registry.state;

import dev.assay.api.registry.ModelOverlay;
import dev.assay.contracts.model.Version;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** @param reads as its SQL names them, so that an alias follows the majors */
public record StoredModel(
        TableName table,
        String file,
        String sql,
        List<TableName> reads,
        @Nullable OwnContract contract,
        ModelOverlay overlay) {

    /** @param ruleReads the other tables that its gates name */
    public record OwnContract(String id, Version version, List<TableName> ruleReads) {}

    public List<TableName> ruleReads() {
        return Stream.concat(
                        Stream.ofNullable(contract).flatMap(own -> own.ruleReads().stream()),
                        overlay.parents().stream()
                                .map(ModelOverlay.Parent::table)
                                .filter(parent -> !parent.equals(table)))
                .distinct()
                .toList();
    }

    /** What it must be built after. */
    public List<TableName> dependencies() {
        return Stream.concat(reads.stream(), ruleReads().stream()).distinct().toList();
    }

    public StoredModel with(OwnContract own) {
        return new StoredModel(table, file, sql, reads, own, overlay);
    }

    public StoredModel with(ModelOverlay other) {
        return new StoredModel(table, file, sql, reads, contract, other);
    }
}
