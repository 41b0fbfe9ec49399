package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A dimension, a fact and two marts over the job's orders, against a script that builds them whole.
 *
 * @param other an installation to compare the first build with
 */
record Star(Path project, Path ordersScript, Path starScript, Optional<Path> other) implements Measure {
    private static final String FIRST_BUILD = "star: first build with its copies";

    private record Times(double build, Map<StarBatch, Double> seconds) {
        double of(StarBatch batch) {
            return Objects.requireNonNull(seconds.get(batch));
        }
    }

    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workload full = bench.workload();
        Path work = bench.assay().work();
        Workload tenth = new Workload(Math.max(Bench.FEWEST_ROWS, full.rows() / 10), work.resolve("tenth"));
        List<StarBatch> all = List.of(StarBatch.values());

        Times assay = run(bench, "Assay", new AssayStar(bench.contender(), project), full, all);
        Times small = run(bench, "Assay, a tenth", new AssayStar(bench.contender(), project), tenth, all.subList(0, 2));
        Baseline orders = new Baseline(Script.read(ordersScript), work.resolve("baseline"));
        Times script =
                run(bench, "DuckDB", new BaselineStar(orders, Script.read(starScript), full.folder()), full, all);

        List<Figure> figures = new ArrayList<>();
        for (StarBatch batch : all) {
            String name = "star: " + batch.label() + ", against plain DuckDB";
            figures.add(new Figure.Ratio(name, assay.of(batch), script.of(batch)));
        }
        figures.add(new Figure.Ratio(
                "star: five orders, against a tenth of the rows", assay.of(StarBatch.FEW), small.of(StarBatch.FEW)));
        figures.add(new Figure.Amount(FIRST_BUILD, assay.build(), "s"));
        if (other.isPresent()) {
            figures.add(new Figure.Ratio(
                    FIRST_BUILD + ", against the other", assay.build(), firstBuildOn(other.get(), bench)));
        }
        return figures;
    }

    private double firstBuildOn(Path installation, Workbench bench) throws IOException {
        Launcher theirs = bench.assay().beside(installation.toAbsolutePath());
        try {
            theirs.run("up");
            AssayStar star = new AssayStar(bench.contenderOn(theirs), project);
            return run(bench, "The other", star, bench.workload(), List.of()).build();
        } finally {
            theirs.run("down");
        }
    }

    /** @param batches the first few of them */
    private static Times run(
            Workbench bench, String name, StarContender system, Workload workload, List<StarBatch> batches)
            throws IOException {
        Iterator<List<Totals>> expected = StarBatch.expected(workload.rows()).iterator();
        for (Batch batch : Batch.values()) {
            bench.load(name, system.orders(), workload.csv(batch), workload.expected(batch));
        }
        system.prepare(
                workload.csv("customers.csv", Customer.HEADER, Customer.all().map(Customer::line)));
        double build = bench.time(name + ", first build", system::build);
        Workbench.require(name + " after the first build", system.totals(), expected.next());

        Map<StarBatch, Double> seconds = new EnumMap<>(StarBatch.class);
        for (StarBatch batch : batches) {
            Path file = batch.csv(workload);
            Consumer<Path> load = batch == StarBatch.MOVES ? system::loadCustomers : system::loadOrders;
            seconds.put(batch, bench.time(name + ", " + batch.label(), () -> load.accept(file)));
            Workbench.require(name + " after " + batch.label(), system.totals(), expected.next());
        }
        // Not after a failure, when removing what was never built would hide the cause.
        system.close();
        return new Times(build, seconds);
    }
}
