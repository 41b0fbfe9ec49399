package dev.assay.bench;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;

/** What the tables must hold after a batch. */
record Answer(long silver, long quarantined, long goldRows, BigDecimal revenue) {

    static String query(String silver, String quarantine, String gold) {
        return "SELECT (SELECT count(*) FROM %s) AS silver, (SELECT count(*) FROM %s) AS quarantined, count(*) AS gold_rows, sum(revenue) AS revenue FROM %s"
                .formatted(silver, quarantine, gold);
    }

    /** Worked out in Java, by neither of the systems that are measured. */
    static Map<Batch, Answer> expected(int rows) {
        int keys = rows + rows / 100;
        BitSet stored = new BitSet(keys);
        BitSet paid = new BitSet(keys);
        int[] cents = new int[keys];
        int[] group = new int[keys];
        long quarantined = 0;
        Map<Batch, Answer> answers = new EnumMap<>(Batch.class);
        for (Batch batch : Batch.values()) {
            for (Iterator<Order> orders = batch.orders(rows).iterator(); orders.hasNext(); ) {
                Order order = orders.next();
                if (!order.isValid()) {
                    quarantined++;
                    continue;
                }
                int key = (int) order.key();
                stored.set(key);
                paid.set(key, order.isPaid());
                cents[key] = order.cents();
                group[key] = order.group();
            }
            BitSet groups = new BitSet();
            paid.stream().forEach(key -> groups.set(group[key]));
            long revenue = paid.stream().mapToLong(key -> cents[key]).sum();
            answers.put(
                    batch,
                    new Answer(
                            stored.cardinality(), quarantined, groups.cardinality(), BigDecimal.valueOf(revenue, 2)));
        }
        return answers;
    }
}
