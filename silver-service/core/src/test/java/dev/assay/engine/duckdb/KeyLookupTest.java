package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyLookupTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"a c, d f, g i, true", "a g, b h, a i, false"})
    void keysAreLookedUpOneByOneOnlyWhereBoundsSetThemApart(String one, String two, String three, boolean pays) {
        TestLake lake = new TestLake(folder).lenient("name: id, logicalType: string, primaryKey: true");
        // Long enough for Parquet to cut the bounds, and in the middle of a character.
        String tail = "€".repeat(200);
        int batch = 0;
        for (String keys : List.of(one, two, three)) {
            String ending = tail + batch++ + "\n";
            lake.load("id\n" + keys.replace(" ", ending) + ending);
        }
        PlannedFiles files = lake.lake.get(TableName.parse("silver.t_v1")).files();
        KeyLookup lookup = new KeyLookup(files.schema().findField("id").fieldId(), List.of("c", "e"));
        try (Session session = Session.open(lake.settings, new Cancellation())) {
            assertThat(lookup.beatsOneScan(session, files)).isEqualTo(pays);
        }
    }
}
