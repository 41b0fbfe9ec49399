package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RewordingTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    @TempDir
    Path folder;

    private static String address(String zip) {
        return "name: address, logicalType: object, properties: [{name: zip, logicalType: string, " + zip + "}]";
    }

    @ParameterizedTest
    @EnumSource
    void aNestedFieldsWordsRebuildNothingWhicheverReleaseBuiltTheTable(CanonicalForm stored) {
        TestLake lake = new TestLake(folder).contract("1.0.0", List.of(), ID, address("description: As printed"));
        lake.load("id,address\n1,\"{\"\"zip\"\": \"\"1010\"\"}\"\n");
        try (TableTransaction silver = lake.lake.begin(lake.major.silver())) {
            silver.setProperty(Rebuilding.FINGERPRINT, stored.fingerprint(lake.major.dataset()));
            silver.publishShape();
        }
        assertThat(lake.load("id,address\n2,\n").accepted()).isTrue();
        var snapshot = lake.lake.get(lake.major.silver()).snapshotId();

        lake.contract("1.0.1", List.of(), ID, address("description: As typed"));
        assertThat(lake.silver().conform(lake.major, Order.plain("apply"))).isEmpty();
        assertThat(lake.lake.get(lake.major.silver()).snapshotId()).isEqualTo(snapshot);
        assertThat(lake.rows("SELECT address.zip FROM silver.t_v1 ORDER BY id")).containsExactly("1010", "NULL");

        lake.contract("1.1.0", List.of(), ID, address("logicalTypeOptions: {maxLength: 9}"));
        assertThat(lake.silver().conform(lake.major, Order.plain("apply"))).isPresent();
    }
}
