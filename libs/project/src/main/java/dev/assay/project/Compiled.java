package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A compiled project. If there is a finding, the rest is of no use.
 *
 * @param project the selected files, with plain SQL in the models, and without macros and seeds
 * @param written the selected files as they were written, with the macros and the variables
 * @param findings all are errors
 * @param unselectedInputs the project's own tables that are not selected, and that a selected model reads
 */
public record Compiled(Project project, Project written, List<Finding> findings, List<Input> unselectedInputs) {
    /** @param file the SQL of the reader */
    public record Input(TableName table, TableName reader, String file, int line) {}

    /** With an error for each unselected input that is not registered either. */
    public Compiled requiring(Predicate<TableName> isRegistered) {
        Stream<Finding> missing = unselectedInputs.stream()
                .filter(input -> !isRegistered.test(input.table()))
                .map(input -> Finding.error(
                        input.file(),
                        input.line(),
                        "%s is neither selected nor registered. Select +%s to apply what it reads too."
                                .formatted(input.table(), input.reader())));
        return new Compiled(
                project, written, Stream.concat(findings.stream(), missing).toList(), unselectedInputs);
    }
}
