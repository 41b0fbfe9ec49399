package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

record AgainstSpark(Path script) implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workbench.Times assay = bench.plain(round);
        Workbench.Times spark = bench.runJob("Spark", SparkPeer.started(bench.assay(), Script.read(script)));
        return Stream.of(Batch.values())
                .map(batch -> assay.against(spark, batch, ", against Spark with Iceberg"))
                .toList();
    }
}
