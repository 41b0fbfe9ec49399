package dev.assay.silver.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.maintenance.Verification;
import dev.assay.silver.LakeTraces;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of erasure share. */
abstract class People {
    static final String ID = "name: id, logicalType: string, primaryKey: true";
    static final String WHO = "name: who, logicalType: string, customProperties: {subject: customer}";
    static final String EMAIL =
            "name: email, logicalType: string, logicalTypeOptions: {format: email}, customProperties: {pii: true}";
    static final String STATUS = "name: status, logicalType: string";

    @TempDir
    Path folder;

    TestLake lake;

    @BeforeEach
    void openLake() {
        lake = new TestLake(folder);
    }

    void contract(List<String> settings, String... columns) {
        lake.contract(
                "1.0.0",
                Stream.concat(Stream.of("maxRejectedPercent: 100"), settings.stream())
                        .toList(),
                columns);
    }

    Set<String> layersWith(String text) throws Exception {
        return LakeTraces.layersWith(folder, text);
    }

    /** They are also what a rebuild gives. */
    void assertSilver(String columns, String... rows) {
        assertThat(lake.rows("SELECT " + columns + " FROM " + lake.major.silver() + " ORDER BY ALL"))
                .containsExactly(rows);
        assertThat(lake.silver().verify(lake.major, Order.plain("verify"))).noneMatch(Verification::failed);
    }
}
