package dev.assay.tables;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;

/**
 * Where to find the rows that a table gained and lost between two versions. A row may be among both, as all are that a
 * rebuild left as they were.
 *
 * @param stretches of its history, between compactions
 * @param added at most, as is {@code removed}
 */
public record ChangedRows(Schema schema, List<Stretch> stretches, long added, long removed) {
    public record Stretch(PlannedFiles before, PlannedFiles after) {
        /** The rows in the data files that are gone. */
        public PlannedFiles dropped() {
            return new PlannedFiles(after.schema(), without(before.data(), after.data()), before.positionDeletes());
        }

        /** The data files that stay, with the position deletes that are new. */
        public PlannedFiles deleted() {
            return new PlannedFiles(
                    after.schema(),
                    without(before.data(), dropped().data()),
                    without(after.positionDeletes(), before.positionDeletes()));
        }

        /** What it dropped and deleted is what this one added. */
        public Stretch reversed() {
            return new Stretch(after, before);
        }

        private static List<String> without(List<String> some, List<String> others) {
            Set<String> unwanted = new HashSet<>(others);
            return some.stream().filter(file -> !unwanted.contains(file)).toList();
        }
    }

    /** Whether rows were written again, so that most of the changes may cancel out. */
    public boolean hasRewrites() {
        return stretches.stream().anyMatch(stretch -> !stretch.dropped().data().isEmpty());
    }
}
