package dev.assay.lakehouse.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rejection;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.lakehouse.ParquetFiles;
import dev.assay.lakehouse.Workbooks;
import dev.assay.lakehouse.bronze.BronzeTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InferenceTest {
    @Test
    void theDraftHasTheNarrowestTypesThatChangeNoCellAndItsFileMeetsIt(@TempDir Path folder) throws IOException {
        BronzeTables.Original file =
                new BronzeTables.Original("x.csv", Files.writeString(folder.resolve("x.csv"), """
                Order ID;zip;price;paid;sex;day;at;huge;empty
                1;00420;1.5;true;F;2026-08-20;2026-08-20T10:00:00Z;89310410106543789301;
                2;10115;-12.25;no;F;;2026-08-21;89310410106543789302;
                """));
        Contract draft;
        try (TrialLake lake = new TrialLake()) {
            draft = ContractReader.read(
                            "x.yaml",
                            ExportFormat.ODCS.export(
                                    lake.infer("My Orders", file).contract()))
                    .orThrow();
        }
        Dataset dataset = draft.datasets().get(0);
        assertThat(dataset.key()).containsExactly("Order ID");
        assertThat(dataset.columns())
                .map(column -> column.type().label() + (column.required() ? "!" : ""))
                .containsExactly(
                        "integer!",
                        "text!",
                        "decimal(18,2)!",
                        "boolean!",
                        "text!",
                        "date",
                        "timestamp!",
                        "text!",
                        "text");
        try (TrialLake lake = new TrialLake()) {
            assertThat(lake.check(dataset, draft.version(), List.of(file))
                            .verdict()
                            .rows()
                            .inserted())
                    .isEqualTo(2);
        }
    }

    private static TrialLake.Draft infer(Path folder, byte[] content) throws IOException {
        BronzeTables.Original file = new BronzeTables.Original("x", Files.write(folder.resolve("x"), content));
        try (TrialLake drafting = new TrialLake();
                TrialLake checking = new TrialLake()) {
            TrialLake.Draft draft = drafting.infer("x", file);
            Contract written = ContractReader.read("x.yaml", ExportFormat.ODCS.export(draft.contract()))
                    .orThrow();
            assertThat(checking.check(written.datasets().get(0), written.version(), List.of(file))
                            .verdict()
                            .rejections())
                    .isEmpty();
            return draft;
        }
    }

    private static List<String> types(TrialLake.Draft draft) {
        return draft.contract().datasets().get(0).columns().stream()
                .map(InferenceTest::type)
                .toList();
    }

    private static String type(Column column) {
        List<String> parts = column.parts().stream().map(InferenceTest::type).toList();
        return column.type().label() + (parts.isEmpty() ? "" : parts);
    }

    @Test
    void aColumnGetsATypeOnlyIfItsNotationIsSettled(@TempDir Path folder) throws IOException {
        TrialLake.Draft draft = infer(
                folder,
                "Preise\n\nmenge;preis;tag;offen;klein;\n1.200;1.234,5;20.08.2026;03/04/2026;1e-05;\n3;7;3.4.2026;;2;\n"
                        .getBytes(UTF_8));

        assertThat(types(draft)).containsExactly("integer", "decimal(18,1)", "date", "text", "double");
        assertThat(draft.obstacles()).map(Rejection::column).containsExactly("offen");
    }

    @Test
    void theTypesOfJsonParquetAndWorkbooksAreKept(@TempDir Path folder) throws IOException {
        byte[] json = """
        {"zip": "10115", "n": 1.250, "to": {"day": "2026-08-20", "tags": ["a"], "any": 1}}
        {"zip": "10117", "n": 2.125, "to": {"ok": true, "any": "x"}}
        """.getBytes(UTF_8);
        byte[] parquet = ParquetFiles.of(folder, "SELECT '7' AS code, 7 AS n, [1.50] AS prices, now() AS seen");
        byte[] workbook = new Workbooks()
                .sheet(
                        "S",
                        Workbooks.texts("zip", "day"),
                        Workbooks.row(
                                Workbooks.number(420, Workbooks.ZIP_CODE), Workbooks.number(46254, Workbooks.DATE)))
                .bytes();

        assertThat(types(infer(folder, json)))
                .containsExactly("text", "decimal(18,3)", "object[date, array[text], json, boolean]");
        assertThat(types(infer(folder, parquet)))
                .containsExactly("text", "integer", "array[decimal(18,2)]", "timestamp");
        assertThat(types(infer(folder, workbook))).containsExactly("text", "date");
    }
}
