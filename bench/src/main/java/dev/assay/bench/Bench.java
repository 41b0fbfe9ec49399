package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "bench/run",
        description =
                "Runs one workload through Assay and what it is compared with, checks every answer, and prints the ratios.")
public final class Bench implements Callable<Integer> {
    static final int FEWEST_ROWS = 1000;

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

    @Option(names = "--batches", description = "For BATCHES: the tiny batch that is compared with the tenth (1000).")
    int batches = 1000;

    @Option(names = "--port", description = "The first port of the benchmark's own stack (7500).")
    int port = 7500;

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "Another script to compare with (bench/baseline.sql).")
    Path baseline = installation.resolve("bench/baseline.sql");

    @Option(names = "--peer", paramLabel = "FILE", description = "The same for Spark (bench/peer.sql).")
    Path peer = installation.resolve("bench/peer.sql");

    @Option(
            names = "--project",
            paramLabel = "DIR",
            description = "Another contract and model for the same job (bench/project).")
    Path project = installation.resolve("bench/project");

    @Option(names = "--polars", paramLabel = "FILE", description = "Another script for POLARS (bench/on-polars.py).")
    Path polars = installation.resolve("bench/on-polars.py");

    @Option(
            names = "--star-project",
            paramLabel = "DIR",
            description = "For STAR: other contracts/ and gold/ for the same job (bench/star).")
    Path starProject = installation.resolve("bench/star");

    @Option(
            names = "--star-baseline",
            paramLabel = "FILE",
            description = "For STAR: another script to run after the baseline (bench/star-baseline.sql).")
    Path starBaseline = installation.resolve("bench/star-baseline.sql");

    @Option(
            names = "--other",
            paramLabel = "DIR",
            description = "For STAR: another installation of Assay, to compare the first build with.")
    Optional<Path> other = Optional.empty();

    @Option(names = "--models", description = "For MODELS: how many (1000).")
    int models = 1000;

    @Option(names = "--changes", description = "For CHANGES: how many pgbench writes (1000000).")
    int changes = 1_000_000;

    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "For DUCKDB alone: use the stack that runs from this home at --port. The benchmark adds"
                    + " orders_bench and gold.daily_revenue_bench from bench/project, and purges them.")
    Optional<Path> home = Optional.empty();

    @Parameters(
            paramLabel = "MEASURE",
            description = "Any of ${COMPLETION-CANDIDATES}; docs/reference/performance.md says what each is (DUCKDB).")
    List<Kind> kinds = List.of(Kind.DUCKDB);

    enum Kind {
        DUCKDB,
        SPARK,
        PII,
        JSON,
        PROFILES,
        STAR,
        POLARS,
        ERASURE,
        MODELS,
        TENFOLD,
        DATASETS,
        EVENTS,
        CHANGES,
        QUEUED,
        UP,
        BATCHES
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    private Measure measure(Kind kind) {
        return switch (kind) {
            case DUCKDB -> new AgainstDuckDb(baseline);
            case SPARK -> new AgainstSpark(peer);
            case PII -> new WithPersonalData();
            case JSON -> new AsJsonLines();
            case PROFILES -> new WithoutProfiles();
            case STAR -> new Star(starProject, baseline, starBaseline, other);
            case POLARS -> new AgainstPolars(polars);
            case ERASURE -> new Erasure();
            case MODELS -> new ManyModels(models);
            case TENFOLD -> new TenTimesTheRows();
            case EVENTS -> new ManyEvents();
            case CHANGES -> new CapturedChanges(changes);
            case QUEUED -> new BesideAQueue();
            case UP -> new StartingUp();
            case DATASETS -> new ManyDatasets();
            case BATCHES -> new ManyBatches(batches);
        };
    }

    @Override
    public Integer call() throws IOException {
        if (rows < FEWEST_ROWS || changes < FEWEST_ROWS || rounds < 1 || models < 1 || batches < ManyBatches.EARLY) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(),
                    "It takes at least 1000 rows and changes, ten batches, one model and one round.");
        }
        if (home.isPresent() && !kinds.equals(List.of(Kind.DUCKDB))) {
            throw new CommandLine.ParameterException(spec.commandLine(), "Only DUCKDB runs with --home.");
        }
        List<Measure> measures = kinds.stream().distinct().map(this::measure).toList();
        Path work = Files.createTempDirectory(Folders.create(installation.resolve("bench/target")), "work-");
        Launcher assay = new Launcher(
                installation, work, home.orElse(work.resolve("home")).toAbsolutePath(), port);
        try {
            Workbench bench = new Workbench(assay, project, new Workload(rows, work.resolve("files")), this::note);
            if (!assay.isBorrowed()) {
                assay.run("up");
            }
            Report report = new Report();
            takeInRounds(
                    measures.stream()
                            .filter(measure -> !measure.restartsTheStack())
                            .toList(),
                    bench,
                    report);
            takeInRounds(measures.stream().filter(Measure::restartsTheStack).toList(), bench, report);
            print(report, bench.workload());
            return 0;
        } finally {
            if (!assay.isBorrowed()) {
                assay.run("down");
            }
            Folders.deleteTree(work);
        }
    }

    private void takeInRounds(List<Measure> measures, Workbench bench, Report report) throws IOException {
        for (int round = 1; round <= rounds && !measures.isEmpty(); round++) {
            note("Round " + round + " of " + rounds);
            for (Measure measure : measures) {
                if (round == 1 || measure.repeats()) {
                    measure.take(bench, round).forEach(report::add);
                }
            }
        }
    }

    private void print(Report report, Workload workload) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                Locale.ROOT,
                "%,d rows, %d cores, medians of %d; every answer was right%n",
                rows,
                Runtime.getRuntime().availableProcessors(),
                rounds);
        report.print(out);
        out.printf("%nafter     silver  quarantined  gold rows        revenue%n");
        for (Batch batch : Batch.values()) {
            Answer answer = workload.expected(batch);
            out.printf(
                    Locale.ROOT,
                    "%-5s  %9d  %11d  %9d  %13s%n",
                    batch.label(),
                    answer.silver(),
                    answer.quarantined(),
                    answer.goldRows(),
                    answer.revenue());
        }
    }

    private void note(String line) {
        spec.commandLine().getErr().println(line);
    }
}
