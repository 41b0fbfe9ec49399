package dev.assay.bench;

import dev.assay.core.Labelled;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The workload's three files, in the order in which they are loaded. */
enum Batch implements Labelled {
    /** One line in a hundred repeats the key before it. */
    LOAD,
    /** A hundredth as many: half update keys all over the table, half are new. */
    DELTA,
    /** Five updates. */
    TINY;

    /** @param rows the size of the first file */
    Stream<Order> orders(int rows) {
        return switch (this) {
            case LOAD -> LongStream.range(0, rows).mapToObj(i -> order(i, i % 100 == 99 ? i - 1 : i, rows));
            case DELTA ->
                LongStream.range(0, rows / 100)
                        .mapToObj(i -> order(rows + i, i % 2 == 0 ? i * 100 + 7 : rows + i, rows));
            case TINY -> LongStream.range(0, 5).mapToObj(i -> order(3L * rows + i, i * (rows / 5) + 11, rows));
        };
    }

    private Order order(long serial, long key, int rows) {
        return Order.of(serial, key, rows, this == TINY);
    }
}
