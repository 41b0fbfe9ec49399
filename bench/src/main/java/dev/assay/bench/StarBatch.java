package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What arrives once the star is built, in this order. */
enum StarBatch {
    MOVES("five customers", "moves.csv"),
    FEW("five orders", "five.csv"),
    DELTA("delta", "second-delta.csv");

    private final String label;
    private final String file;

    StarBatch(String label, String file) {
        this.label = label;
        this.file = file;
    }

    String label() {
        return label;
    }

    Path csv(Workload workload) throws IOException {
        return this == MOVES
                ? workload.csv(file, Customer.HEADER, Customer.moves().map(Customer::line))
                : workload.csv(file, Order.HEADER, orders(workload.rows()).map(Order::line));
    }

    /** The models after their first build, and then after each of these. */
    static List<List<Totals>> expected(int rows) {
        Tally tally = new Tally(rows);
        Stream.of(Batch.values()).forEach(batch -> batch.orders(rows).forEach(tally::add));
        List<List<Totals>> answers = new ArrayList<>(List.of(tally.star(Set.of())));
        Set<Integer> moved = Customer.moves().map(Customer::number).collect(Collectors.toSet());
        for (StarBatch batch : values()) {
            batch.orders(rows).forEach(tally::add);
            answers.add(tally.star(moved));
        }
        return answers;
    }

    private Stream<Order> orders(int rows) {
        return switch (this) {
            case MOVES -> Stream.empty();
            case FEW -> Order.fiveUpdates(rows, 1);
            case DELTA ->
                LongStream.range(0, rows / 100)
                        .mapToObj(i -> Order.of(
                                300L * (rows / 100 + 2) + i, i % 2 == 0 ? i * 100 + 9 : rows + i - 1, rows, false));
        };
    }
}
