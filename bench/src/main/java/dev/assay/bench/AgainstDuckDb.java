package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

record AgainstDuckDb(Path script) implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workbench.Times assay = bench.plain(round);
        Workbench.Times duckDb = bench.runJob(
                "DuckDB", new Baseline(Script.read(script), bench.assay().work().resolve("baseline")));
        return Stream.concat(
                        Stream.of(Batch.values()).map(batch -> assay.against(duckDb, batch, ", against plain DuckDB")),
                        assay.layers().stream())
                .toList();
    }
}
