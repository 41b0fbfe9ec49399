package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VectorsTest {
    @TempDir
    Path folder;

    @Test
    void onlyAVectorOfTheRightLengthWithNoGapIsPublished() {
        TestLake lake = new TestLake(folder)
                .lenient("name: v, logicalType: vector, deprecated: true, logicalTypeOptions: {dimensions: 2}");

        lake.load("v\n\"[0.5,1]\"\n[0.5]\n\"[1,2,3]\"\n\"[1,null]\"\n");

        assertThat(lake.rows("SELECT len(v), v[1] FROM silver.t_v1")).containsExactly("2|0.5");
    }
}
