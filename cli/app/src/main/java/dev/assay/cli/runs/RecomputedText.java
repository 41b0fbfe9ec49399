package dev.assay.cli.runs;

import dev.assay.api.batches.Recomputed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows an incremental model's outcome on its line. */
final class RecomputedText {
    private static final int LISTED = 6;

    private RecomputedText() {}

    static String of(@Nullable Recomputed recomputed) {
        if (recomputed == null) {
            return "";
        }
        if (recomputed.whole()) {
            return "; recomputed whole, since " + recomputed.because();
        }
        if (recomputed.count() == 0) {
            return "; no partition had to be recomputed";
        }
        List<String> listed = recomputed.partitions().stream().limit(LISTED).toList();
        int more = recomputed.count() - listed.size();
        return "; recomputed " + String.join(", ", listed) + (more > 0 ? " and " + more + " more" : "");
    }
}
