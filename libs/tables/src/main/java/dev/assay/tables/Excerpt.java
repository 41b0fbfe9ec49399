package dev.assay.tables;

import org.apache.iceberg.types.Types.NestedField;

/** The rows of a table whose column is in a window, and the files that may hold them. */
public record Excerpt(PlannedFiles files, NestedField column, TimeWindow window) {}
