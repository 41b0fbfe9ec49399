package dev.assay.dbt.manifest;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's configuration, with its folders' and its project's worked in. */
public record Config(
        @Nullable Boolean enabled,
        String materialized,
        @Nullable Enforcement contract,
        @JsonProperty("pre-hook") List<JsonNode> preHook,
        @JsonProperty("post-hook") List<JsonNode> postHook,
        Map<String, JsonNode> grants,
        String sqlHeader,
        String delimiter,
        String severity,
        String where,
        String failCalc,
        String warnIf,
        String errorIf,
        String limit,
        boolean storeFailures,
        List<String> uniqueKey,
        String strategy,
        String updatedAt,
        List<String> checkCols,
        String hardDeletes,
        boolean invalidateHardDeletes,
        String dbtValidToCurrent,
        Map<String, @Nullable String> snapshotMetaColumnNames) {
    static final Config NONE = of(Map.of());

    /** @param settings as the manifest would have them */
    public static Config of(Map<String, ?> settings) {
        return DbtJson.READER.convertValue(settings, Config.class);
    }

    public record Enforcement(boolean enforced) {}

    public boolean enforcesContract() {
        return contract != null && contract.enforced();
    }

    /** Of a snapshot. */
    public boolean invalidatesDeletes() {
        return invalidateHardDeletes || hardDeletes.equals("invalidate");
    }

    public boolean takesTimesFromTheClock() {
        return updatedAt.isEmpty() || invalidatesDeletes();
    }

    /** What a snapshot calls a column of dbt's own, such as {@code dbt_valid_from}. */
    public String metaColumn(String usual) {
        String own = snapshotMetaColumnNames.get(usual);
        return own == null || own.isEmpty() ? usual : own;
    }
}
