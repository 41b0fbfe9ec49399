package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What the measures share: a running stack, the workload, and each round's times of Assay with nothing special. */
final class Workbench {
    private final Launcher assay;
    private final Path project;
    private final Workload workload;
    private final Consumer<String> notes;
    private final Map<Integer, Times> plain = new HashMap<>();

    /** Seconds for each batch of the job. */
    record Times(Map<Batch, Double> seconds, List<Figure> layers) {
        double of(Batch batch) {
            return Objects.requireNonNull(seconds.get(batch));
        }

        Figure against(Times reference, Batch batch, String name) {
            return new Figure.Ratio(batch.label() + name, of(batch), reference.of(batch));
        }
    }

    Workbench(Launcher assay, Path project, Workload workload, Consumer<String> notes) {
        this.assay = assay;
        this.project = project;
        this.workload = workload;
        this.notes = notes;
    }

    Launcher assay() {
        return assay;
    }

    Workload workload() {
        return workload;
    }

    /** Assay, with the job's contract and model applied. */
    AssayContender contender() {
        return contenderOn(assay);
    }

    AssayContender contenderOn(Launcher stack) {
        return AssayContender.applying(stack, project);
    }

    /** With the benchmark's own contract and model, under names that end in the suffix. */
    AssayContender contender(String suffix) throws IOException {
        Path renamed = writeProject("job" + suffix, suffix, text -> text.replaceAll("\\borders\\b", "orders" + suffix));
        return AssayContender.applying(assay, renamed, suffix);
    }

    Times plain(int round) throws IOException {
        if (!plain.containsKey(round)) {
            plain.put(round, runJob("Assay", assay.isBorrowed() ? contender("_bench") : contender()));
        }
        return Objects.requireNonNull(plain.get(round));
    }

    /** Loads the three batches, and closes the system. */
    Times runJob(String name, Contender system) throws IOException {
        Map<Batch, Double> seconds = new EnumMap<>(Batch.class);
        List<Figure> layers = new ArrayList<>();
        try (system) {
            for (Batch batch : Batch.values()) {
                double took = load(name, system, workload.csv(batch), workload.expected(batch));
                seconds.put(batch, took);
                layers.addAll(system.layers(batch.label(), took));
            }
        }
        return new Times(seconds, layers);
    }

    /** Returns its seconds, once the answer is known to be right. */
    double load(String name, Contender system, Path file, Answer expected) {
        double seconds = time(name + ", " + file.getFileName(), () -> system.load(file));
        require(name + " after " + file.getFileName(), system.answer(), expected);
        return seconds;
    }

    double time(String what, Runnable work) {
        long start = System.nanoTime();
        work.run();
        return noted(what, (System.nanoTime() - start) / 1e9);
    }

    double noted(String what, double seconds) {
        notes.accept(String.format(Locale.ROOT, "  %-32s %7.2f s", what, seconds));
        return seconds;
    }

    static <T> void require(String what, T found, T expected) {
        if (!found.equals(expected)) {
            throw new IllegalStateException(what + " is wrong: " + found + ", not " + expected);
        }
    }

    /** Writes the benchmark's own contract and model into a project folder, both reworded. */
    Path writeProject(String folder, String name, UnaryOperator<String> rewording) throws IOException {
        Path own = assay.installation().resolve("bench/project");
        Path copy = assay.work().resolve(folder);
        for (Path file : List.of(Path.of("contracts", "orders.yaml"), Path.of("gold", "daily_revenue.sql"))) {
            Path target = copy.resolve(file.toString().replace(".", name + "."));
            Folders.create(Objects.requireNonNull(target.getParent()));
            Files.writeString(target, rewording.apply(Files.readString(own.resolve(file))));
        }
        return copy;
    }
}
