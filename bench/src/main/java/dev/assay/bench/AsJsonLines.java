package dev.assay.bench;

import java.io.IOException;
import java.util.List;

record AsJsonLines() implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        double csv = bench.plain(round).of(Batch.LOAD);
        Workload workload = bench.workload();
        try (AssayContender assay = bench.contender()) {
            double json = bench.load("Assay", assay, workload.jsonLines(Batch.LOAD), workload.expected(Batch.LOAD));
            return List.of(new Figure.Ratio("load as JSON Lines, against CSV", json, csv));
        }
    }
}
