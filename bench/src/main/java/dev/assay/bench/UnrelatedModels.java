package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A project that shares nothing with the job: a small dataset, and chains of five models that each add one to its numbers. */
record UnrelatedModels(Launcher assay, int count) {
    private static final int CHAIN = 5;
    private static final int ITEMS = 10;
    private static final int CHECKED_AT_ONCE = 100;

    record Sum(long total) {}

    /** Applies and loads the dataset, and only writes the models. */
    void prepare() throws IOException {
        Files.writeString(Folders.create(folder().resolve("contracts")).resolve("stock.yaml"), """
                apiVersion: v3.1.0
                kind: DataContract
                id: bench.stock
                version: 1.0.0
                status: active
                schema:
                  - name: stock
                    properties:
                      - {name: item, logicalType: string, primaryKey: true}
                      - {name: quantity, logicalType: integer, required: true}
                """);
        apply();
        Path stock = Files.write(
                assay.work().resolve("stock.csv"),
                Stream.concat(
                                Stream.of("item,quantity"),
                                IntStream.range(0, ITEMS).mapToObj(i -> "item-" + i + ",1"))
                        .toList());
        assay.run("load", "stock", stock.toString());
        Path gold = Folders.create(folder().resolve("gold"));
        for (int i = 0; i < count; i++) {
            Files.writeString(
                    gold.resolve("stock_" + i + ".sql"),
                    i % CHAIN == 0
                            ? "SELECT item, quantity + " + i + " AS quantity FROM silver.stock"
                            : "SELECT item, quantity + 1 AS quantity FROM gold.stock_" + (i - 1));
        }
    }

    void apply() {
        assay.run("apply", folder().toString());
    }

    void check() {
        for (int first = 0; first < count; first += CHECKED_AT_ONCE) {
            List<Integer> some = IntStream.range(first, Math.min(count, first + CHECKED_AT_ONCE))
                    .boxed()
                    .toList();
            String sql = some.stream()
                    .map(i -> "SELECT %1$d AS place, CAST(sum(quantity) AS BIGINT) AS total FROM gold.stock_%1$d"
                            .formatted(i))
                    .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY place"));
            Workbench.require(
                    "One of the unrelated models",
                    Gold.agreed(assay, sql, row -> new Sum(row.getLong("total")), Sum[].class),
                    some.stream().map(i -> new Sum(ITEMS * (i + 1L))).toList());
        }
    }

    void delete() {
        Folders.deleteTree(folder());
    }

    private Path folder() {
        return assay.work().resolve("unrelated");
    }
}
