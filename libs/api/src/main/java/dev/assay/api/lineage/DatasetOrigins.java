package dev.assay.api.lineage;

import java.util.List;

/**
 * The columns of datasets that reach a column, through any number of models.
 *
 * @param direct its value is, or may be, made from these
 * @param indirect these only choose, filter, join, group or order
 */
public record DatasetOrigins(List<TableLineage.Input> direct, List<TableLineage.Input> indirect) {}
