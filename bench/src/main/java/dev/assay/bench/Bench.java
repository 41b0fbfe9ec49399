package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "bench/run",
        description =
                "Runs one workload through Assay and through a plain DuckDB script, checks both answers, and prints the ratios.")
public final class Bench implements Callable<Integer> {
    private static final int FEWEST_ROWS = 1000;

    private final Path installation =
            Path.of(System.getProperty("assay.installation", ".")).toAbsolutePath();

    @Spec
    CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "--rows", description = "Of the first file (10000000).")
    int rows = 10_000_000;

    @Option(names = "--rounds", description = "The medians of this many are printed (3).")
    int rounds = 3;

    @Option(names = "--port", description = "The first port of the benchmark's own stack (7500).")
    int port = 7500;

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "Another script to compare with (bench/baseline.sql).")
    Path baseline = installation.resolve("bench/baseline.sql");

    @Option(
            names = "--project",
            paramLabel = "DIR",
            description = "Another contract and model for the same job (bench/project).")
    Path project = installation.resolve("bench/project");

    @Option(
            names = "--pii",
            description = "Also run Assay with customer_id as personal data, and compare it with Assay without.")
    boolean pii;

    /** @param sealed empty without --pii */
    private record Round(Map<Batch, Double> assay, Map<Batch, Double> script, Map<Batch, Double> sealed) {
        double sealed(Batch batch) {
            return sealed.getOrDefault(batch, Double.NaN);
        }

        double assay(Batch batch) {
            return assay.getOrDefault(batch, Double.NaN);
        }

        double script(Batch batch) {
            return script.getOrDefault(batch, Double.NaN);
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (rows < FEWEST_ROWS || rounds < 1) {
            throw new CommandLine.ParameterException(spec.commandLine(), "It takes at least 1000 rows and one round.");
        }
        String script = Files.readString(baseline);
        Path work = Files.createTempDirectory(Folders.create(installation.resolve("bench/target")), "work-");
        Launcher assay = new Launcher(installation, work, port);
        try {
            note("Writing the files, and working out their answers");
            for (Batch batch : Batch.values()) {
                write(batch, file(work, batch));
            }
            Map<Batch, Answer> expected = Answer.expected(rows);
            assay.run("up");
            List<Round> results = new ArrayList<>();
            for (int round = 1; round <= rounds; round++) {
                note("Round " + round + " of " + rounds);
                results.add(new Round(
                        time("Assay", AssayContender.applying(assay, project), work, expected),
                        time("DuckDB", new Baseline(script, work.resolve("baseline")), work, expected),
                        pii
                                ? time("sealed", AssayContender.applying(assay, personal(work, round)), work, expected)
                                : Map.of()));
            }
            print(results, expected);
            return 0;
        } finally {
            assay.run("down");
            Folders.deleteTree(work);
        }
    }

    private Map<Batch, Double> time(String name, Contender system, Path work, Map<Batch, Answer> expected) {
        Map<Batch, Double> seconds = new EnumMap<>(Batch.class);
        try (system) {
            for (Batch batch : Batch.values()) {
                long start = System.nanoTime();
                system.load(file(work, batch));
                seconds.put(batch, (System.nanoTime() - start) / 1e9);
                note(String.format(Locale.ROOT, "  %-6s %-5s %6.2f s", name, batch.label(), seconds.get(batch)));
                Answer answer = system.answer();
                if (!answer.equals(expected.get(batch))) {
                    throw new IllegalStateException(
                            name + " is wrong after " + batch.label() + ": " + answer + ", not " + expected.get(batch));
                }
            }
        }
        return seconds;
    }

    private void print(List<Round> results, Map<Batch, Answer> expected) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "%,d rows, %d cores, medians of %d; every answer was right%n",
                rows,
                Runtime.getRuntime().availableProcessors(),
                rounds);
        out.printf("batch  assay s  duckdb s  ratio     silver  quarantined  gold rows        revenue%n");
        expected.forEach((batch, answer) -> out.printf(
                Locale.ROOT,
                "%-5s  %7.2f  %8.2f  %5.2f  %9d  %11d  %9d  %13s%n",
                batch.label(),
                median(results, round -> round.assay(batch)),
                median(results, round -> round.script(batch)),
                median(results, round -> round.assay(batch) / round.script(batch)),
                answer.silver(),
                answer.quarantined(),
                answer.goldRows(),
                answer.revenue()));
        if (pii) {
            out.printf("%nbatch  sealed s  ratio to Assay without personal data%n");
            expected.keySet()
                    .forEach(batch -> out.printf(
                            Locale.ROOT,
                            "%-5s  %8.2f  %5.2f%n",
                            batch.label(),
                            median(results, round -> round.sealed(batch)),
                            median(results, round -> round.sealed(batch) / round.assay(batch))));
        }
    }

    /** Each round has another kind of subject, so that it makes all its keys anew. */
    private Path personal(Path work, int round) throws IOException {
        Path own = installation.resolve("bench/project");
        Path copy = work.resolve("personal-" + round);
        Files.copy(
                own.resolve("gold/daily_revenue.sql"),
                Folders.create(copy.resolve("gold")).resolve("daily_revenue.sql"));
        Files.writeString(
                Folders.create(copy.resolve("contracts")).resolve("orders.yaml"),
                Files.readString(own.resolve("contracts/orders.yaml"))
                        .replace(
                                "name: customer_id",
                                "name: customer_id\n        customProperties: {pii: true, subject: customer" + round
                                        + "}"));
        return copy;
    }

    private static double median(List<Round> results, ToDoubleFunction<Round> figure) {
        double[] sorted = results.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Durable before any clock starts, so that neither system waits for the disk to catch up with the generator. */
    private void write(Batch batch, Path file) throws IOException {
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            out.write(Order.HEADER + "\n");
            for (Iterator<Order> orders = batch.orders(rows).iterator(); orders.hasNext(); ) {
                out.write(orders.next().line() + "\n");
            }
        }
        Folders.makeDurable(file);
    }

    private static Path file(Path work, Batch batch) {
        return work.resolve(batch.label() + ".csv");
    }

    private void note(String line) {
        spec.commandLine().getErr().println(line);
    }
}
