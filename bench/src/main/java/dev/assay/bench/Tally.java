package dev.assay.bench;

import java.math.BigDecimal;
import java.util.BitSet;

/** Works out in Java, by neither of the systems that are measured, what the tables must hold. */
final class Tally {
    private final BitSet stored;
    private final BitSet paid;
    private final int[] cents;
    private final int[] group;
    private long quarantined;

    /** @param rows the size of the first file */
    Tally(int rows) {
        int keys = rows + rows / 100;
        stored = new BitSet(keys);
        paid = new BitSet(keys);
        cents = new int[keys];
        group = new int[keys];
    }

    void add(Order order) {
        if (!order.isValid()) {
            quarantined++;
            return;
        }
        int key = (int) order.key();
        stored.set(key);
        paid.set(key, order.isPaid());
        cents[key] = order.cents();
        group[key] = order.group();
    }

    Answer answer() {
        BitSet groups = new BitSet();
        paid.stream().forEach(key -> groups.set(group[key]));
        long revenue = paid.stream().mapToLong(key -> cents[key]).sum();
        return new Answer(stored.cardinality(), quarantined, groups.cardinality(), BigDecimal.valueOf(revenue, 2));
    }
}
