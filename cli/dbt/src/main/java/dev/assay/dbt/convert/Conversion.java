package dev.assay.dbt.convert;

import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Finding;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.dbt.manifest.Manifest;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Translator;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A whole dbt project, converted in memory. */
public record Conversion(Output output, Report.Builder report) {
    public static Conversion of(DbtProject project, EngineSettings settings, ForeignTables duckDb) throws IOException {
        Adapter adapter = Adapter.named(project.metadata().adapterType());
        Import in = new Import(
                project,
                adapter,
                new Names(project.manifest()),
                settings,
                duckDb,
                new Translator(adapter, settings, duckDb),
                new Report.Builder(),
                new Output());
        Tables tables = new Tables(in);
        new Gates(in, tables).convert();
        new ProjectSettings(in, tables).write();
        tables.all().stream()
                .filter(table -> !table.contract().saysNothing())
                .forEach(table -> writeContract(table, in));
        UnitTests unitTests = new UnitTests(in, tables);
        unitTests.convert();
        unitTests.run();
        noteTheRest(in);
        return new Conversion(in.output(), in.report());
    }

    private static void writeContract(Table table, Import in) {
        String path = table.path() + ".yaml";
        String text = ExportFormat.ODCS.export(
                table.contract().contract(in.project().metadata().projectName()));
        in.output().text(path, text);
        ContractReader.read(path, text).findings().stream()
                .filter(Finding::refuses)
                .forEach(finding -> in.report()
                        .note(Note.Kind.TO_DO, path, "`assay apply` would refuse this: " + finding.message()));
    }

    /** What has no place in Assay. */
    private static void noteTheRest(Import in) {
        Manifest manifest = in.project().manifest();
        manifest.all("analysis").forEach(node -> leaveOut(in, node, "dbt builds no table of it, and nor does Assay."));
        manifest.all("operation").forEach(node -> leaveOut(in, node, "Nothing runs before or after a build."));
        Stream.of(manifest.metrics(), manifest.semanticModels(), manifest.savedQueries())
                .flatMap(nodes -> nodes.values().stream().sorted(DbtNode.BY_ID))
                .collect(Collectors.groupingBy(
                        in.project()::fileOf, Collectors.mapping(Conversion::label, Collectors.joining(", "))))
                .forEach((file, names) ->
                        in.report().note(Note.Kind.NOT_CONVERTED, file, names + ": Assay has no semantic layer."));
        manifest.functions().values().forEach(node -> leaveOut(in, node, "Write it as a macro in macros/."));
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
    }

    private static void leaveOut(Import in, DbtNode node, String why) {
        in.note(Note.Kind.NOT_CONVERTED, node, label(node) + ": " + why);
    }

    private static String label(DbtNode node) {
        return node.resourceType().replace('_', ' ') + " " + Import.labelOf(node);
    }
}
