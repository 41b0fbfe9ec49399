package dev.assay.api.environments;

import dev.assay.api.query.ModelTrial;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An environment's tables beside production's.
 *
 * @param asOf the moment of production's data from which it was built
 */
public record Difference(String environment, @Nullable Instant asOf, List<Table> tables) {
    /**
     * @param movement null if the environment could not build it
     * @param trouble why it is blocked, or was not built
     * @param sameBatches false if production has no version of the same batches, so that they may be what differs
     */
    public record Table(
            TableName table,
            ModelTrial.@Nullable Movement movement,
            @Nullable String trouble,
            boolean sameBatches) {}
}
