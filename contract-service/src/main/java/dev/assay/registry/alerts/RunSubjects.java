package dev.assay.registry.alerts;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.RunReport;
import dev.assay.core.TableName;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.List;
import java.util.stream.Stream;

/** The tables that a run bears on. What the registry does not know is left out. */
record RunSubjects(Registry registry) {

    /** A dataset stands for its live silver tables, with their histories. */
    List<TableName> tablesOf(String subject) {
        String[] parts = subject.split("\\.", 2);
        if (parts.length == 2) {
            return registry.graph()
                    .resolve(TableName.of(parts[0], parts[1]).stream().toList());
        }
        return registry.majorsOf(subject).stream()
                .filter(Major::isFed)
                .flatMap(major ->
                        registry
                                .graph()
                                .resolve(List.of(
                                        major.id().silver(),
                                        TableName.history(subject, major.id().major())))
                                .stream())
                .toList();
    }

    List<TableName> mayHaveChanged(RunReport report) {
        List<TableName> named = Stream.concat(
                        report.subjects().stream().flatMap(subject -> tablesOf(subject).stream()),
                        Stream.concat(
                                report.run().rebuilt().stream().map(Rebuilt::table),
                                report.run().models().stream().map(ModelOutcome::table)))
                .toList();
        return Stream.of(
                        named.stream(),
                        report.subjects().stream()
                                .filter(TableName::isValidName)
                                .map(TableName::bronze),
                        registry.graph().downstreamOf(named).stream().map(StoredModel::table))
                .flatMap(tables -> tables)
                .distinct()
                .toList();
    }

    /** The contracts whose owners answer for a table: its own, or for a model that has none, its inputs'. */
    Stream<String> contractsOf(TableName table) {
        return registry.graph().directory().find(table).stream()
                .flatMap(entry -> entry.contract() != null
                        ? Stream.of(entry.contract())
                        : registry.model(entry.table()).stream()
                                .flatMap(model -> registry.graph().resolve(model.reads()).stream())
                                .flatMap(this::contractsOf))
                .distinct();
    }
}
