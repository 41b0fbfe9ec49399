package dev.assay.registry.planning;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A model's lines, without what an editor changes unasked: a BOM, line endings and trailing white space. */
record SqlText(List<String> lines) {
    private static final int CONTEXT = 3;
    private static final int MANY_LINES = 4000;

    /** Stands for the start and the end of the text. No line equals it. */
    private static final String EDGE = "\n";

    static SqlText of(String sql) {
        return new SqlText(sql.replaceFirst("^\\uFEFF", "")
                .stripTrailing()
                .lines()
                .map(String::stripTrailing)
                .toList());
    }

    /** A unified diff; empty if the lines are the same. */
    Optional<String> diffTo(SqlText next, String oldFile, String newFile) {
        return equals(next)
                ? Optional.empty()
                : Optional.of(String.join(
                        "\n",
                        UnifiedDiffUtils.generateUnifiedDiff(
                                oldFile, newFile, lines, patch(lines, next.lines), CONTEXT)));
    }

    /** Whether every place that the change touched, with the line before and the line after, reads here as it did before. */
    boolean takesBack(SqlText before, SqlText after) {
        List<String> old = before.withEdges();
        List<String> changed = after.withEdges();
        List<AbstractDelta<String>> places = patch(old, changed).getDeltas();
        return !places.isEmpty()
                && places.stream()
                        .allMatch(place ->
                                has(around(place.getSource(), old)) && !has(around(place.getTarget(), changed)));
    }

    private boolean has(List<String> passage) {
        return Collections.indexOfSubList(withEdges(), passage) >= 0;
    }

    private static List<String> around(Chunk<String> chunk, List<String> text) {
        return text.subList(
                Math.max(0, chunk.getPosition() - 1), Math.min(text.size(), chunk.getPosition() + chunk.size() + 1));
    }

    private List<String> withEdges() {
        List<String> all = new ArrayList<>(lines);
        all.add(0, EDGE);
        all.add(EDGE);
        return all;
    }

    /** The default algorithm reads better, but its memory grows with the square of the lines that differ. */
    private static Patch<String> patch(List<String> old, List<String> next) {
        return old.size() + next.size() <= MANY_LINES
                ? DiffUtils.diff(old, next)
                : DiffUtils.diff(old, next, new MyersDiffWithLinearSpace<String>());
    }
}
