package dev.assay.api.serving;

import dev.assay.core.TableName;

/** A name that is to be a table in PostgreSQL, and the model's table that it stands for. */
public record ServedName(TableName name, TableName table) {}
