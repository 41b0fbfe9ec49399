package dev.assay.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.lineage.BatchSet;
import dev.assay.api.lineage.Provenance;
import dev.assay.api.maintenance.Compacted;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.maintenance.Shop;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvenancesTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    @TempDir
    Path folder;

    @Test
    void aCompactionChangesNoProvenance() {
        Shop shop = new Shop(folder);
        List.of("1,2026-01-01,1", "2,2026-01-01,2", "1,2026-01-01,3").forEach(row -> shop.load(row));
        shop.build();
        Provenance before = Provenances.of(shop.lake.lake, Shop.SHARES, null);

        assertThat(shop.maintain(Instant.EPOCH, false))
                .anyMatch(table -> !table.compacted().equals(Compacted.NOTHING));

        assertThat(Provenances.of(shop.lake.lake, Shop.SHARES, null)).isEqualTo(before);
    }

    @Test
    void eachVersionKnowsItsOwnInputsBatchesAndContract() {
        TestLake lake = new TestLake(folder).contract("1.0.0", List.of(), ID);
        lake.load("id\n1\n");
        assertThat(lake.load("id\nx\n").blocked()).isTrue();
        lake.load("id\n3\n");
        lake.build("gold.a", "FROM silver.t_v1");
        lake.build("gold.b", "SELECT id FROM gold.a JOIN silver.t_v1 USING (id)");

        lake.contract("1.1.0", List.of(), ID);
        lake.load("id\n4\n");
        lake.silver().revert(lake.major, 1, Order.plain("revert"));
        lake.build("gold.a", "FROM silver.t_v1");

        assertThat(lines(lake, "gold.a", null)).containsExactly("gold.a 2", "silver.t_v1 4 1.1.0 batches 3-4");
        assertThat(lines(lake, "gold.a", 1L)).containsExactly("gold.a 1", "silver.t_v1 2 1.0.0 batches 1, 3");
        assertThat(lines(lake, "gold.b", null))
                .containsExactlyInAnyOrder("gold.b 1", "gold.a 1", "silver.t_v1 2 1.0.0 batches 1, 3");
        assertThat(lines(lake, "bronze.t", 3L)).containsExactly("bronze.t 3 batches 1-3");

        lake.lake.purge(TableName.parse("silver.t_v1"));
        assertThat(lines(lake, "gold.a", null)).containsExactly("gold.a 2", "silver.t_v1");
        assertThatThrownBy(() -> lines(lake, "gold.a", 9L)).hasMessageContaining("has no version 9");
    }

    @Test
    void aSetOfBatchesIsItsIdsInTheFewestRanges() {
        Random random = new Random(6);
        Set<Long> ids = new TreeSet<>();
        BatchSet set = BatchSet.EMPTY;
        for (int i = 0; i < 500; i++) {
            long id = 1L + random.nextInt(20);
            boolean add = random.nextBoolean();
            set = Json.read(Json.write(add ? set.with(id) : set.without(id)), BatchSet.class);
            boolean unused = add ? ids.add(id) : ids.remove(id);
            assertThat(set.ranges().stream()
                            .flatMap(range -> LongStream.rangeClosed(range.first(), range.last())
                                    .boxed()))
                    .containsExactlyElementsOf(ids);
            assertThat(set.ranges()).hasSize((int)
                    ids.stream().filter(each -> !ids.contains(each - 1)).count());
        }
    }

    private static List<String> lines(TestLake lake, String table, @Nullable Long version) {
        Provenance provenance = Provenances.of(lake.lake, TableName.parse(table), version);
        return Stream.concat(Stream.of(provenance.version()), provenance.upstream().stream())
                .map(each -> each.table()
                        + (each.published() == null
                                ? ""
                                : " " + each.published().version())
                        + (each.contractVersion() == null ? "" : " " + each.contractVersion())
                        + (each.batches() == null ? "" : " " + each.batches().wording()))
                .toList();
    }
}
