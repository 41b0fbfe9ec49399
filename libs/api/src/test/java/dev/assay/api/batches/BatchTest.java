package dev.assay.api.batches;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTest {

    @Test
    void whatAWorkflowGetsDoesNotGrowWithTheFiles() {
        List<Batch.Original> originals = IntStream.range(0, 6000)
                .mapToObj(n -> new Batch.Original(n + ".csv", 9, "0".repeat(64), "d/1/t/" + n + ".csv"))
                .toList();
        List<BronzeBatch.Source> read = IntStream.range(0, 6000)
                .mapToObj(n -> new BronzeBatch.Source(
                        n + ".csv", FileFormat.CSV, n + 1, 1, n == 5000 ? List.of("encoding windows-1252") : List.of()))
                .toList();
        Batch batch = Json.MAPPER.convertValue(
                Map.of("files", originals, "bronze", Map.of("rows", 6000, "files", read)), Batch.class);

        Batch abridged = batch.abridged();

        assertThat(Json.write(abridged).length()).isLessThan(10_000);
        assertThat(abridged.bronze().mayBeAbridged()).isTrue();
        assertThat(abridged.bronze().rows()).isEqualTo(6000);
        assertThat(abridged.bronze().files()).contains(read.get(0), read.get(5000));
    }
}
