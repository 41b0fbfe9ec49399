package dev.assay.sql.incremental;

import dev.assay.core.TableName;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * How changes to a model's inputs reach its rows. Tables go by the model's names for them.
 *
 * @param followed a trail for each mention of the table
 * @param others why a change to each of the other tables builds the model whole
 */
public record Derivation(SortedMap<TableName, List<Trail>> followed, SortedMap<TableName, Obstacle> others) {
    /** @param line of the model's SQL, or 0 */
    public record Obstacle(int line, String why) {}

    /** Present if no table is followed. */
    public Optional<Obstacle> obstacle() {
        return followed.isEmpty()
                ? others.values().stream().findFirst().or(() -> Optional.of(new Obstacle(0, "it reads no table")))
                : Optional.empty();
    }
}
