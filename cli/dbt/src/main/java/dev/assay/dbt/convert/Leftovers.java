package dev.assay.dbt.convert;

import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.Manifest;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.translate.Adapter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names what a dbt project has and the import has no place for. */
record Leftovers(Import in) {
    private static final String PERSONAL = "(?is).*(pii|phi\\b|personal|sensitive|gdpr|mask).*";

    void note() {
        Manifest manifest = in.project().manifest();
        manifest.all("analysis").forEach(node -> leaveOut(node, "dbt builds no table of it, and nor does Assay."));
        manifest.all("operation").forEach(node -> leaveOut(node, "Nothing runs before or after a build."));
        Stream.of(manifest.metrics(), manifest.semanticModels(), manifest.savedQueries())
                .flatMap(nodes -> nodes.values().stream().sorted(DbtNode.BY_ID))
                .collect(Collectors.groupingBy(
                        in.project()::fileOf, Collectors.mapping(Leftovers::label, Collectors.joining(", "))))
                .forEach((file, names) ->
                        in.report().note(Note.Kind.NOT_CONVERTED, file, names + ": Assay has no semantic layer."));
        manifest.functions().values().forEach(node -> leaveOut(node, "Write it as a macro in macros/."));
        manifest.switchedOff().forEach(node -> in.note(Note.Kind.DISABLED, node, label(node)));
        manifest.macros().values().stream()
                .filter(macro ->
                        macro.packageName().equals(in.project().metadata().projectName()))
                .forEach(macro -> in.note(
                        Note.Kind.FROZEN, macro, "its macros, which are written out wherever they were called"));
        if (in.adapter() == Adapter.OTHER) {
            in.report()
                    .note(
                            Note.Kind.DIALECT,
                            "dbt_project.yml",
                            "Assay does not know how " + in.project().metadata().adapterType()
                                    + " differs from DuckDB, in division, NULLs or functions. Compare the tables.");
        }
        manifest.all("model", "snapshot", "seed").forEach(this::noteSideEffects);
        Stream.concat(
                        manifest.all("model", "snapshot", "seed", "source", "test").stream(),
                        manifest.exposures().values().stream())
                .forEach(this::noteLabels);
        if (in.project().hasSessionSettings()) {
            in.report()
                    .note(
                            Note.Kind.NOT_CONVERTED,
                            "profiles.yml",
                            "its settings: here the time zone is UTC, and NULLs sort last. Compare the tables.");
        }
    }

    private void noteSideEffects(DbtNode node) {
        Config config = node.settings();
        if (!config.preHook().isEmpty()
                || !config.postHook().isEmpty()
                || !config.sqlHeader().isEmpty()) {
            in.note(
                    Note.Kind.NOT_CONVERTED,
                    node,
                    "its hooks or sql_header: a model is one SELECT, and nothing runs around it.");
        }
        if (!config.grants().isEmpty()) {
            in.note(Note.Kind.NOT_CONVERTED, node, "its grants: Assay's roles say who reads a layer.");
        }
    }

    private void noteLabels(DbtNode node) {
        List<DbtNode.Documented> labelled = node.columns().values().stream()
                .filter(column -> !column.meta().isEmpty() || !column.tags().isEmpty())
                .toList();
        String labels = Stream.of(
                        node.meta().isEmpty() ? "" : "meta",
                        labelled.isEmpty() ? "" : "its columns' meta and tags",
                        node.group().isEmpty() ? "" : "group",
                        node.access().matches("|protected") ? "" : "access",
                        node.deprecationDate().isEmpty() ? "" : "deprecation_date",
                        node.url().isEmpty() ? "" : "url",
                        node.tags().isEmpty() || !(node.is("test") || node.is("exposure")) ? "" : "tags")
                .filter(label -> !label.isEmpty())
                .collect(Collectors.joining(", "));
        if (!labels.isEmpty()) {
            in.note(Note.Kind.DIFFERENT, node, label(node) + " is without " + labels + ".");
        }
        labelled.stream()
                .filter(column -> (column.tags() + " " + column.meta().keySet()).matches(PERSONAL))
                .forEach(
                        column -> in.note(
                                Note.Kind.TO_DO,
                                node,
                                Import.labelOf(node) + "." + column.name()
                                        + " is labelled like personal data, and Assay does not know it as such. Set `pii` or `mask` in the contract of the dataset that it comes from."));
    }

    private void leaveOut(DbtNode node, String why) {
        in.note(Note.Kind.NOT_CONVERTED, node, label(node) + ": " + why);
    }

    private static String label(DbtNode node) {
        return node.resourceType().replace('_', ' ') + " " + Import.labelOf(node);
    }
}
