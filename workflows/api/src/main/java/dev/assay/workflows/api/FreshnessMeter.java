package dev.assay.workflows.api;

import dev.assay.api.freshness.Freshness;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.time.Instant;
import java.util.List;

@ActivityInterface
public interface FreshnessMeter {
    /** A table that cannot be measured is part of the answer, since that may be worth an alarm too. */
    Measured measureFreshness(Due due);

    /** @param at when the registry found them due */
    record Due(Instant at, List<TableName> tables) {}

    /** @param at that of the {@link Due} which this answers */
    record Measured(Instant at, List<Freshness> found, List<Failure> failures) {}

    record Failure(TableName table, String cause) {}
}
