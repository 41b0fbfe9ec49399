package dev.assay.tables;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A dataset's tables as a contract that is not in force would make them, kept for a trial's models to read. */
public final class TrialCopies {
    private static final String READ_AT = "assay.production-read-at";

    private TrialCopies() {}

    /** @param readAt when production's table was as the transaction found it */
    public static void keep(TableTransaction staged, Lake trial, Instant readAt) {
        staged.copyTo(trial, Map.of(READ_AT, readAt.toString()));
    }

    /** Empty for any other table. */
    public static Optional<Instant> readAt(TableVersion table) {
        return table.property(READ_AT).map(Instant::parse);
    }
}
