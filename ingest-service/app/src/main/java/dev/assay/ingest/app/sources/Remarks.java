package dev.assay.ingest.app.sources;

import java.util.List;

/**
 * What a fetch has to say beside its batches.
 *
 * @param faults what fails the run, although the rest was read
 */
record Remarks(boolean more, List<String> notes, List<String> faults) {
    static final Remarks NONE = new Remarks(false, List.of(), List.of());

    static Remarks noting(String note) {
        return new Remarks(false, List.of(note), List.of());
    }
}
