package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.TableName;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;

/**
 * A foreign key, with the places where its values may be found.
 *
 * @param reason what the quarantine says of an orphan, after the first column's name
 * @param ownTargets for a dataset that refers to itself, the columns of the checked rows that are parents too
 * @param among a quarantine, if no other rows than its own can be orphans
 */
public record Reference(
        List<String> columns,
        String reason,
        List<String> ownTargets,
        List<Parent> parents,
        Optional<PlannedFiles> among) {

    public Reference(List<String> columns, String reason, List<String> ownTargets, List<Parent> parents) {
        this(columns, reason, ownTargets, parents, Optional.empty());
    }

    public Reference onlyAmong(PlannedFiles quarantine) {
        return new Reference(columns, reason, ownTargets, parents, Optional.of(quarantine));
    }

    /** @param accepted empty where silver alone holds every parent that was ever accepted */
    public record Parent(
            TableName table, Dataset dataset, List<String> targets, PlannedFiles silver, Optional<Earlier> accepted) {}

    /** @param excused a rejected row with no other reasons than these is a parent all the same */
    public record Earlier(Accepted rows, List<String> excused) {}
}
