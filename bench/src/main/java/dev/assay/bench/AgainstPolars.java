package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The script takes a folder and a file. It prints its own seconds, which leave out Python's start, and then its answer. */
record AgainstPolars(Path script) implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Launcher assay = bench.assay();
        Path python = assay.python("bench/polars.yml");
        double own = bench.plain(round).of(Batch.LOAD);
        Path folder = assay.work().resolve("polars");
        List<String> printed = assay.execute(List.of(
                        python.toString(),
                        script.toString(),
                        folder.toString(),
                        bench.workload().csv(Batch.LOAD).toString()))
                .lines()
                .toList();
        Folders.deleteTree(folder);
        Workbench.require(
                "Polars", Answer.parse(printed.get(1)), bench.workload().expected(Batch.LOAD));
        double polars = bench.noted("Polars, load.csv", Double.parseDouble(printed.get(0)));
        return List.of(new Figure.Ratio("load, against Polars", own, polars));
    }
}
