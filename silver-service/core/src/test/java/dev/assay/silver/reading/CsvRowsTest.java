package dev.assay.silver.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What silver makes of a CSV file's rows. */
class CsvRowsTest {
    private static final String[] COLUMNS = {"name: sku, logicalType: string", "name: unit_qty, logicalType: string"};

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder).lenient(COLUMNS);
    }

    @Test
    void rowsWithACellTooManyAreRejectedEvenWhereTheyAreTheMost() {
        lake.load("sku,unit_qty\nA,1\nB,2\nC,3,x\nD,4,y\nE,5,z\n");

        assertThat(lake.rows("SELECT sku FROM silver.t_v1 ORDER BY _row")).containsExactly("A", "B");
        assertThat(lake.rows("SELECT _row, _raw FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly("3|C,3,x", "4|D,4,y", "5|E,5,z");
    }

    @Test
    void textStaysAsTyped() {
        lake.lenient("name: id, logicalType: string, primaryKey: true", "name: v, logicalType: string");

        lake.load("id, v\n89310410106543789301,\"\"\n89310410106543789302,\n00420,null\n420,NA\n5, x \n");

        assertThat(lake.rows("SELECT id, v FROM silver.t_v1 ORDER BY _row"))
                .containsExactly("89310410106543789301|", "89310410106543789302|NULL", "00420|null", "420|NA", "5| x ");
    }

    @Test
    void aFileWithNoHeaderIsReadByPlace() {
        assertThat(lake.load("A;1\nB;2\n").blockedBecause()).contains("`headerRow` to 0", "_column_1");
        lake.contract(
                "1.1.0",
                List.of("headerRow: 0"),
                "name: sku, logicalType: string, customProperties: {sourceName: _column_1}",
                "name: unit_qty, logicalType: string, customProperties: {sourceName: _column_2}");
        lake.load("\nA;1\nB;2\n");
        assertThat(lake.rows("SELECT sku, unit_qty FROM silver.t_v1 ORDER BY _row"))
                .containsExactly("A|1", "B|2");
    }

    @Test
    void aHeaderAloneIsABatchOfNoRows() {
        assertThat(lake.load("sku,unit_qty\n").rows().read()).isZero();
    }
}
