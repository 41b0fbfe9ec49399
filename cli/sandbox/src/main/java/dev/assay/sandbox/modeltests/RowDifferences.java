package dev.assay.sandbox.modeltests;

import dev.assay.sandbox.modeltests.CaseResult.Difference;
import dev.assay.sandbox.modeltests.CaseResult.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** @param lineOf where the expected row with this index is written */
record RowDifferences(
        List<List<@Nullable String>> expected, List<List<@Nullable String>> actual, IntUnaryOperator lineOf) {

    /** A row counts as often as it occurs. Sorting puts a wrong row beside the one that it should have been. */
    List<Difference> inAnyOrder() {
        List<List<@Nullable String>> unmatched = new ArrayList<>(actual);
        List<Difference> found = new ArrayList<>();
        for (int i = 0; i < expected.size(); i++) {
            if (!unmatched.remove(expected.get(i))) {
                found.add(new Difference(Kind.MISSING, expected.get(i), null, lineOf.applyAsInt(i)));
            }
        }
        unmatched.forEach(row -> found.add(new Difference(Kind.UNEXPECTED, row, null, null)));
        found.sort(Comparator.comparing(
                difference -> String.valueOf(difference.cells().get(0))));
        return found;
    }

    /** Wrong rows come first: one that is missing would put every row after it out of place. */
    List<Difference> inOrder() {
        List<Difference> found = inAnyOrder();
        if (!found.isEmpty()) {
            return found;
        }
        for (int i = 0; i < expected.size(); i++) {
            if (!expected.get(i).equals(actual.get(i))) {
                found.add(new Difference(Kind.MISSING, expected.get(i), i + 1, lineOf.applyAsInt(i)));
                found.add(new Difference(Kind.UNEXPECTED, actual.get(i), i + 1, null));
            }
        }
        return found;
    }
}
