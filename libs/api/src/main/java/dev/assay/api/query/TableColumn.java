package dev.assay.api.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * @param type in DuckDB's spelling
 * @param description its contract's; a query's result has none
 */
public record TableColumn(
        String name,
        String type,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String description) {
    public TableColumn(String name, String type) {
        this(name, type, null);
    }

    public boolean nested() {
        return type.endsWith("]") || type.startsWith("STRUCT(") || type.startsWith("MAP(");
    }

    public boolean numeric() {
        return !nested() && type.matches("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*");
    }
}
