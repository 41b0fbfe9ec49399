package dev.assay.cli.reading;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Literals;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Instant;

/** The argument of {@code --as-of}. */
final class PointInTime {
    private PointInTime() {}

    /** Never in the host's zone, so that one command gives one answer everywhere. */
    static Instant parse(String text) {
        // A clock may give nanoseconds, and no version is published between two microseconds.
        String micros = text.replaceFirst("[.,]([0-9]{1,6})[0-9]*", ".$1");
        return Literals.canonical(ColumnType.Scalar.TIMESTAMP, micros, null)
                .map(Instant::parse)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "\"" + text + "\" is not a time. Write it as in 2026-08-21T09:30:00Z, 2026-08-21T11:30+02:00"
                                + " or 2026-08-21; with no offset it is UTC. `assay describe TABLE` shows when each"
                                + " version was published."));
    }
}
