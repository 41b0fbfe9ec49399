package dev.assay.sandbox.modeltests;

import dev.assay.core.Finding;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one case of a model's test came out.
 *
 * @param columns those that were compared, and that the differences show
 * @param errors why it could not be run
 */
public record CaseResult(
        String file,
        int line,
        String name,
        TableName model,
        Status status,
        List<String> columns,
        List<Difference> differences,
        List<Finding> errors) {

    public enum Status implements Labelled {
        PASSED,
        FAILED,
        ERROR
    }

    /**
     * @param position from 1, if the case is about the order of the rows
     * @param line of the row in the test, if it is a missing one
     */
    public record Difference(
            Kind kind,
            List<@Nullable String> cells,
            @Nullable Integer position,
            @Nullable Integer line) {}

    public enum Kind implements Labelled {
        /** The test expects it, and the model did not give it. */
        MISSING,
        UNEXPECTED
    }
}
