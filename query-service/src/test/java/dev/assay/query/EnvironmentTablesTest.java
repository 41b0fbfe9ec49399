package dev.assay.query;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.environments.Trial;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.tables.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvironmentTablesTest {
    private static final List<TableName> OWN = List.of(TableName.parse("gold.fees"));

    @Test
    void aTableThatWentWithItsTrialIsToldFromOneThatWasNeverBuilt(@TempDir Path folder) {
        AtomicReference<String> trial = new AtomicReference<>("first");
        EnvironmentTables tables = EnvironmentTables.open(
                Lake.temporary(folder),
                () -> new OpenEnvironment("pr-1", new Trial(trial.get(), null, OWN, Map.of()), List.of(), List.of()));

        assertThatThrownBy(() -> tables.findAll(OWN)).hasFieldOrPropertyWithValue("code", ErrorCode.UNKNOWN_TABLE);

        trial.set("second");

        assertThatThrownBy(() -> tables.findAll(OWN)).hasFieldOrPropertyWithValue("code", ErrorCode.INTERRUPTED);
    }
}
