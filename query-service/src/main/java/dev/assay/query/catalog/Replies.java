package dev.assay.query.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bodies of Iceberg's REST protocol, whose names have hyphens. */
public final class Replies {
    private Replies() {}

    public record CatalogConfig(Map<String, String> defaults, Map<String, String> overrides, List<String> endpoints) {}

    public record Namespaces(
            List<List<String>> namespaces,
            @JsonProperty("next-page-token") @Nullable String nextPageToken) {}

    public record Namespace(List<String> namespace, Map<String, String> properties) {}

    public record Identifier(List<String> namespace, String name) {}

    public record Identifiers(
            List<Identifier> identifiers,
            @JsonProperty("next-page-token") @Nullable String nextPageToken) {}

    /** @param metadataLocation null for a pinned version, since no file has it as the current one */
    public record LoadedTable(
            @JsonProperty("metadata-location") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String metadataLocation,

            JsonNode metadata,
            Map<String, String> config) {}
}
