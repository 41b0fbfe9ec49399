package dev.assay.bench;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Works out in Java, by neither of the systems that are measured, what the tables must hold. */
final class Tally {
    private final BitSet stored;
    private final BitSet paid;
    private final int[] cents;
    private final int[] group;
    private final int[] customer;
    private final short[] day;
    private long quarantined;

    /** @param rows the size of the first file */
    Tally(int rows) {
        int keys = rows + rows / 100;
        stored = new BitSet(keys);
        paid = new BitSet(keys);
        cents = new int[keys];
        group = new int[keys];
        customer = new int[keys];
        day = new short[keys];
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
        customer[key] = order.customer();
        day[key] = (short) order.day();
    }

    /** An erased person's order deletes its key, so that no older version comes back. */
    void addUnlessOf(int person, Order order) {
        if (!order.isOf(person)) {
            add(order);
        } else if (order.isValid()) {
            stored.clear((int) order.key());
            paid.clear((int) order.key());
        }
    }

    /** The fact, the mart by customer and the mart by region. */
    List<Totals> star(Set<Integer> moved) {
        BitSet buyers = new BitSet();
        BitSet groups = new BitSet();
        long revenue = 0;
        long movedRevenue = 0;
        for (int key = paid.nextSetBit(0); key >= 0; key = paid.nextSetBit(key + 1)) {
            Customer buyer = new Customer(customer[key], moved.contains(customer[key]));
            buyers.set(buyer.number());
            groups.set(buyer.group(day[key]));
            revenue += cents[key];
            movedRevenue += buyer.moved() ? cents[key] : 0;
        }
        return List.of(
                new Totals(stored.cardinality(), revenue, movedRevenue),
                new Totals(buyers.cardinality(), revenue, movedRevenue),
                new Totals(groups.cardinality(), revenue, movedRevenue));
    }

    Answer answer() {
        BitSet groups = new BitSet();
        paid.stream().forEach(key -> groups.set(group[key]));
        long revenue = paid.stream().mapToLong(key -> cents[key]).sum();
        return new Answer(stored.cardinality(), quarantined, groups.cardinality(), BigDecimal.valueOf(revenue, 2));
    }
}
