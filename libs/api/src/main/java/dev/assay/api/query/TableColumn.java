package dev.assay.api.query;

/** @param type in DuckDB's spelling */
public record TableColumn(String name, String type) {
    public boolean nested() {
        return type.endsWith("]") || type.startsWith("STRUCT(") || type.startsWith("MAP(");
    }

    public boolean numeric() {
        return !nested() && type.matches("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*");
    }
}
