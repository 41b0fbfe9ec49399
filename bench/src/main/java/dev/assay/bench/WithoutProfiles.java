package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The two sides take turns in going first, since the difference is smaller than what a warmer stack gains. */
record WithoutProfiles() implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        boolean profiledFirst = round % 2 == 0;
        Workbench.Times first = job(bench, profiledFirst ? "auto" : "off");
        Workbench.Times second = job(bench, profiledFirst ? "off" : "auto");
        return Stream.of(Batch.values())
                .map(batch -> (profiledFirst ? first : second)
                        .against(profiledFirst ? second : first, batch, " with profiles, against without"))
                .toList();
    }

    private static Workbench.Times job(Workbench bench, String onAnomaly) throws IOException {
        Path project = bench.writeProject(
                "anomalies-" + onAnomaly,
                "",
                text -> text.replace(
                        "- property: sequenceBy",
                        "- {property: onAnomaly, value: " + onAnomaly + "}\n      - property: sequenceBy"));
        return bench.runJob("Assay, onAnomaly " + onAnomaly, AssayContender.applying(bench.assay(), project));
    }
}
