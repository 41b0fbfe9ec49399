package dev.assay.engine;

import dev.assay.tables.TableTransaction;
import java.util.Optional;

/**
 * The tables that a merge changes.
 *
 * @param deletes the last delete of each key that is gone, so that a late row cannot revive it
 */
public record SilverTransactions(
        TableTransaction rows, Optional<TableTransaction> history, Optional<TableTransaction> deletes) {}
