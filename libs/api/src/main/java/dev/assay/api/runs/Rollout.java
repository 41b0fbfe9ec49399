package dev.assay.api.runs;

import dev.assay.api.Busy;
import dev.assay.core.TableName;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * An applied change on its way into the tables. Until its run has ended no other builds them, or readers would see a part
 * of it.
 *
 * @param id also that of the trial in which it was built
 * @param datasets the silver tables whose rows or columns it may change
 * @param models those that it adds or defines otherwise
 * @param hides whether it changes what is personal or masked, so that no older copy of the rows may stay
 */
public record Rollout(String id, List<TableName> datasets, List<TableName> models, boolean hides) {
    public List<TableName> tables() {
        return Stream.concat(datasets.stream(), models.stream()).toList();
    }

    /** For whoever must wait for it. */
    public Busy comesFirst() {
        return new Busy(
                "An apply of " + tables().get(0) + " comes first, and its run has not ended.", Duration.ofSeconds(2));
    }
}
