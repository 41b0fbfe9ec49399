package dev.assay.fuzz;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Folders;
import java.nio.file.Path;
import java.util.UUID;

/** What the targets read their inputs against. */
public final class Fixtures {
    public static final Dataset DATASET = ContractReader.read("contracts/fuzzed.yaml", """
                    dataContractSpecification: 1.1.0
                    id: fuzzed
                    info: {title: fuzzed, version: 1.0.0}
                    models:
                      fuzzed:
                        fields:
                          id: {type: long}
                          name: {type: text}
                          qty: {type: integer}
                          price: {type: decimal, precision: 10, scale: 2}
                          weight: {type: double}
                          sold: {type: boolean}
                          day: {type: date}
                          seen: {type: timestamp}
                          local: {type: timestamp_ntz}
                          doc: {type: json}
                          tags: {type: array, items: {type: text}}
                          box: {type: object, fields: {size: {type: integer}, made: {type: date}}}
                    """)
            .orThrow()
            .dataset("fuzzed")
            .orElseThrow();

    public static final Path SCRATCH = scratch();

    private Fixtures() {}

    private static Path scratch() {
        Path folder = Folders.create(Path.of(System.getProperty("java.io.tmpdir"), "assay-fuzz-" + UUID.randomUUID()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Folders.deleteTree(folder)));
        return folder;
    }
}
