package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.JsonNode;

/** Writes a project's other files as its contracts are written. */
public final class YamlText {
    private YamlText() {}

    public static String of(JsonNode document) {
        return Trees.yaml(document);
    }
}
