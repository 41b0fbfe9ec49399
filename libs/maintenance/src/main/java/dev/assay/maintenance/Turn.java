package dev.assay.maintenance;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.tables.Lake;
import dev.assay.tables.TableDraft;
import dev.assay.tables.TableTurns;
import java.util.List;
import java.util.function.BiFunction;

/** Runs work on the drafts of tables that commit together, while no other writer is at them. */
public interface Turn {
    /** Publishes these of the drafts, as they are sealed. */
    @FunctionalInterface
    interface Commit {
        void of(List<TableDraft> changed);
    }

    /** The drafts are of tables that exist. The work starts again if its commit loses a race. */
    <T> T take(BiFunction<List<TableDraft>, Commit, T> work);

    Lake lake();

    /** For a table that follows no other. */
    static Turn at(TableName table, Lake lake, TableTurns turns, Cancellation cancellation) {
        return new Turn() {
            @Override
            public Lake lake() {
                return lake;
            }

            @Override
            public <T> T take(BiFunction<List<TableDraft>, Commit, T> work) {
                return turns.take(table, cancellation, () -> {
                    try (TableDraft draft = lake.draft(table)) {
                        return work.apply(
                                draft.base().isPresent() ? List.of(draft) : List.of(),
                                changed -> changed.forEach(TableDraft::publishShape));
                    }
                });
            }
        };
    }
}
