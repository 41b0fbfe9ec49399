package dev.assay.bench;

import java.io.IOException;
import java.util.List;

/** Erasing one customer, who has a paid order, against building the same dataset and its model again. */
record Erasure() implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workload workload = bench.workload();
        int rows = workload.rows();
        String kind = "buyer" + round;
        int person = Batch.TINY.orders(rows).findFirst().orElseThrow().customer();
        Tally without = new Tally(rows);
        try (AssayContender assay = WithPersonalData.contender(bench, kind)) {
            for (Batch batch : Batch.values()) {
                bench.load("Assay with pii", assay, workload.csv(batch), workload.expected(batch));
                batch.orders(rows).forEach(order -> without.addUnlessOf(person, order));
            }
            double rebuild = bench.time("assay rebuild", () -> bench.assay().run("rebuild", "silver.orders"));
            Workbench.require("The rebuild", assay.answer(), workload.expected(Batch.TINY));
            double erase = bench.time("assay erase", () -> bench.assay().run("erase", kind, Customer.id(person)));
            Workbench.require("The erasure", assay.answer(), without.answer());
            return List.of(new Figure.Ratio("erasing one person, against a rebuild", erase, rebuild));
        }
    }
}
