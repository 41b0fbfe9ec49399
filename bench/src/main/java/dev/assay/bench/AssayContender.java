package dev.assay.bench;

import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Assay on a running stack. The time of a load is that of the whole command, the start of its JVM included.
 *
 * @param suffix of the names of the dataset and the model
 */
record AssayContender(Launcher assay, String suffix) implements Contender {
    static AssayContender applying(Launcher assay, Path project) {
        return applying(assay, project, "");
    }

    static AssayContender applying(Launcher assay, Path project, String suffix) {
        assay.run("apply", project.toString());
        return new AssayContender(assay, suffix);
    }

    @Override
    public void load(Path file) {
        assay.run("load", "orders" + suffix, file.toString());
    }

    @Override
    public Answer answer() {
        String sql =
                Answer.query("silver.orders" + suffix, "quarantine.orders" + suffix, "gold.daily_revenue" + suffix);
        Answer answer = Json.read(assay.run("query", "--json", sql), Answer[].class)[0];
        List<Answer> copied = Gold.copied(
                assay,
                "SELECT count(*), sum(revenue) FROM gold.daily_revenue" + suffix,
                row -> new Answer(answer.silver(), answer.quarantined(), row.getLong(1), row.getBigDecimal(2)));
        Workbench.require("The copy in PostgreSQL", copied, List.of(answer));
        return answer;
    }

    @Override
    public List<Figure> layers(String batch, double seconds) {
        Run run = Stream.of(Json.read(assay.run("runs", "--json", "--dataset", "orders" + suffix), Run[].class))
                .filter(each -> each.kind() == Run.Kind.PROMOTE)
                .findFirst()
                .orElseThrow();
        List<Figure> layers = new ArrayList<>();
        double rest = seconds;
        for (Run.StepTime step : run.steps()) {
            double own = Duration.between(step.beganAt(), Objects.requireNonNull(step.endedAt()))
                            .toNanos()
                    / 1e9;
            layers.add(new Figure.Amount("  " + batch + ": " + step.step().label(), own, "s"));
            rest -= own;
        }
        layers.add(0, new Figure.Amount("  " + batch + ": command and upload", rest, "s"));
        return layers;
    }

    @Override
    public void close() {
        assay.run("remove", "model", "gold.daily_revenue" + suffix, "--purge");
        assay.run("remove", "dataset", "orders" + suffix, "--purge");
    }
}
