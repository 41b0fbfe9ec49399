package dev.assay.bench;

import dev.assay.core.Json;
import java.nio.file.Path;

/** Assay on a running stack. The time of a load is that of the whole command, the start of its JVM included. */
record AssayContender(Launcher assay) implements Contender {
    static AssayContender applying(Launcher assay, Path project) {
        assay.run("apply", project.toString());
        return new AssayContender(assay);
    }

    @Override
    public void load(Path file) {
        assay.run("load", "orders", file.toString());
    }

    @Override
    public Answer answer() {
        String sql = Answer.query("silver.orders", "quarantine.orders", "gold.daily_revenue");
        return Json.read(assay.run("query", "--json", sql), Answer[].class)[0];
    }

    @Override
    public void close() {
        assay.run("remove", "model", "gold.daily_revenue", "--purge");
        assay.run("remove", "dataset", "orders", "--purge");
    }
}
