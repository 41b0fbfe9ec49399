package dev.assay.api.runs;

import dev.assay.core.TableName;
import java.util.List;

/** The input of the workflow {@code Purge}: tables that the registry no longer knows, to delete with their files. */
public record PurgeRequest(List<TableName> tables) {}
