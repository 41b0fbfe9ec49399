package dev.assay.e2e;

import dev.assay.core.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a stored home is made and opened: always at one path, which its drop folder is under. */
final class StoredHome implements AutoCloseable {
    static final Path PLACE = Path.of("/tmp/assay-stored-home");
    static final Path ARCHIVES = Stack.ROOT.resolve("e2e/compatibility/homes");

    static final String FIRST_ORDERS = """
            id,buyer,email,state,cents,at
            1,ada,ada@example.com,new,100,2026-01-01T10:00:00Z
            2,bo,bo@example.com,paid,250,2026-01-01T11:00:00Z
            3,cy,cy@example.com,paid,400,2026-02-01T12:00:00Z
            4,bo,bo@example.com,lost,50,2026-02-01T13:00:00Z
            """;

    final Stack stack;

    StoredHome() {
        this("home");
    }

    StoredHome(String folder) {
        stack = stackIn("stored", folder);
        Folders.deleteTree(PLACE);
        Folders.create(PLACE);
    }

    static Stack stackIn(String name, String folder) {
        return new Stack(
                name,
                Map.of(
                        "ASSAY_HOME",
                        PLACE.resolve(folder).toString(),
                        "ASSAY_DROP_ROOTS",
                        PLACE.toString(),
                        // However old the archive becomes.
                        "ASSAY_KEEP_VERSIONS",
                        "P36500D",
                        "ASSAY_KEEP_ENVIRONMENTS",
                        "P36500D",
                        "ASSAY_KEEP_RUNS",
                        "P36500D"));
    }

    void shell(String script, Path archive) {
        Result.of(List.of("sh", "-ec", script, archive.toString()), Map.of(), PLACE)
                .exits(0);
    }

    @Override
    public void close() {
        stack.close();
        Folders.deleteTree(PLACE);
    }
}
