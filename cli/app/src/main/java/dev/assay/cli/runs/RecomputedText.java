package dev.assay.cli.runs;

import dev.assay.api.batches.Recomputed;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What follows a model's outcome on its line. */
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
        List<String> listed = recomputed.partitions().stream().limit(LISTED).toList();
        int more = recomputed.count() - listed.size();
        return "; incremental"
                + (recomputed.added() == null
                        ? ""
                        : String.format(
                                Locale.ROOT, ", %,d added and %,d removed", recomputed.added(), recomputed.removed()))
                + (listed.isEmpty() ? "" : " in " + String.join(", ", listed))
                + (more > 0 ? " and " + more + " more" : "");
    }
}
