package dev.assay.sql.lineage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored column, or a part of one, with as much of its type as lineage needs.
 *
 * @param fields of a struct
 * @param item of a list
 */
public record InputColumn(
        String name, List<InputColumn> fields, @Nullable InputColumn item) {}
