package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Routes, commands, settings and error codes are added to, and never taken away. */
@OnSharedStack
class SurfaceIT {
    @Test
    void nothingThatWasSavedIsGoneAndAllThatIsNewIsSaved() throws IOException {
        for (Map.Entry<Path, SortedSet<String>> part : Surface.of(stack).entrySet()) {
            SortedSet<String> now = part.getValue();
            assertThat(without(Surface.saved(part.getKey()), now))
                    .as(
                            "what users' programs may need, and %s has lost",
                            part.getKey().getFileName())
                    .isEmpty();
            if (Boolean.getBoolean("assay.record")) {
                Files.createDirectories(part.getKey().getParent());
                Files.write(part.getKey(), now);
            }
            assertThat(without(now, Surface.saved(part.getKey())))
                    .as("what is new; save it with -Dassay.record=true")
                    .isEmpty();
        }
    }

    private static SortedSet<String> without(SortedSet<String> facts, SortedSet<String> others) {
        SortedSet<String> rest = new TreeSet<>(facts);
        rest.removeAll(others);
        return rest;
    }
}
