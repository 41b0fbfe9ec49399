package dev.assay.dbt.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record UnitTest(
        String name,
        String packageName,
        String originalFilePath,
        String description,
        DbtNode.@Nullable DependsOn dependsOn,
        List<Fixture> given,
        @Nullable Fixture expect,
        @Nullable Overrides overrides) {
    /**
     * @param input a call of {@code ref} or {@code source}, or {@code this}
     * @param rows a list of objects, also where the format is CSV; or the text of a SELECT
     */
    public record Fixture(
            String input, String format, @Nullable JsonNode rows) {}

    public record Overrides(Map<String, JsonNode> macros, Map<String, JsonNode> vars, Map<String, JsonNode> envVars) {}
}
