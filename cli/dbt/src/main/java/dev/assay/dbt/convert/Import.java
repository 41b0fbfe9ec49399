package dev.assay.dbt.convert;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Frozen;
import dev.assay.dbt.translate.Translator;
import dev.assay.dbt.translate.Unconvertible;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;

/** What the steps of one import share. */
record Import(
        DbtProject project,
        Adapter adapter,
        Names names,
        EngineSettings settings,
        ForeignTables duckDb,
        Translator translator,
        Report.Builder report,
        Output output) {
    void note(Note.Kind kind, DbtNode node, String text) {
        report.note(kind, project.fileOf(node), text);
    }

    void converted(Report.Resource resource, DbtNode node, String became) {
        report.converted(resource, labelOf(node), project.fileOf(node), became);
    }

    void notConverted(Report.Resource resource, DbtNode node, Unconvertible cause, String more) {
        Note.Kind kind = cause instanceof Unconvertible.ByItsInput ? Note.Kind.FOLLOWS : Note.Kind.NOT_CONVERTED;
        report.notConverted(kind, resource, labelOf(node), project.fileOf(node), cause.why() + more);
    }

    /** What any SQL may have lost on its way. */
    void noteLosses(DbtNode node, Translator.Translated sql) {
        String subject = node.originalFilePath().endsWith(".sql") ? "" : node.name() + ": ";
        sql.dialect().forEach(finding -> note(Note.Kind.DIALECT, node, subject + finding));
        Frozen frozen = Frozen.in(node, project.manifest());
        frozen.moving().forEach(what -> note(Note.Kind.OUTDATED, node, subject + what));
        if (!frozen.settled().isEmpty()) {
            note(Note.Kind.FROZEN, node, subject + String.join("; ", frozen.settled()));
        }
    }

    String foldersOf(DbtNode node) {
        return Names.foldersOf(node, project.metadata().projectName());
    }

    static String labelOf(DbtNode node) {
        return node.is("source") ? node.sourceName() + "." + node.name() : node.name();
    }
}
