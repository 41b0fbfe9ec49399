package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** With customer_id as the subject. Each round has another kind of subject, so that it makes all its keys anew. */
record WithPersonalData() implements Measure {
    @Override
    public List<Figure> take(Workbench bench, int round) throws IOException {
        Workbench.Times clear = bench.plain(round);
        Workbench.Times sealed = bench.runJob("Assay with pii", contender(bench, "customer" + round));
        return Stream.of(Batch.values())
                .map(batch -> sealed.against(clear, batch, " with a pii column, against without"))
                .toList();
    }

    static AssayContender contender(Workbench bench, String subject) throws IOException {
        Path project = bench.writeProject(
                "personal-" + subject,
                "",
                text -> text.replace(
                        "name: customer_id",
                        "name: customer_id\n        customProperties: {pii: true, subject: " + subject + "}"));
        return AssayContender.applying(bench.assay(), project);
    }
}
