package dev.assay.lakehouse.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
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
            draft = ContractReader.read("x.yaml", ExportFormat.ODCS.export(lake.infer("My Orders", file)))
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
}
