package dev.assay.sql.tree;

/** @param id such as DECIMAL or TIMESTAMP WITH TIME ZONE */
public record DataType(String id, Verbatim typeInfo) {
    public int width() {
        return typeInfo.json().path("width").asInt();
    }

    public int scale() {
        return typeInfo.json().path("scale").asInt();
    }

    /** JSON, for one, is a VARCHAR under another name. */
    public boolean hasAlias() {
        return !typeInfo.json().path("alias").asText("").isEmpty();
    }

    public boolean hasCollation() {
        return typeInfo.json().findValuesAsText("collation").stream().anyMatch(name -> !name.isEmpty());
    }
}
