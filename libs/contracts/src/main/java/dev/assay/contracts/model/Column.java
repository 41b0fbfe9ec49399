package dev.assay.contracts.model;

/** A column of a dataset, or a part of a nested one. */
public record Column(String name, ColumnType type, boolean required, Constraints constraints, ColumnInput input) {}
