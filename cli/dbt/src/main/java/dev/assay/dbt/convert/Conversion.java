package dev.assay.dbt.convert;

import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Finding;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Translator;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;
import java.io.IOException;

/** A whole dbt project, converted in memory. */
public record Conversion(Output output, Report.Builder report) {
    public static Conversion of(DbtProject project, Names names, EngineSettings settings, ForeignTables duckDb)
            throws IOException {
        Adapter adapter = Adapter.named(project.metadata().adapterType());
        Import in = new Import(
                project,
                adapter,
                names,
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
        new Leftovers(in).note();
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
}
