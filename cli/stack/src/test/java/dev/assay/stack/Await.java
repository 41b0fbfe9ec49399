package dev.assay.stack;

import java.time.Duration;
import java.util.function.BooleanSupplier;

final class Await {
    private Await() {}

    /** The limit only keeps a broken test from hanging. */
    static void until(BooleanSupplier condition) {
        long deadline = ProcessTable.deadline(Duration.ofMinutes(2));
        while (!condition.getAsBoolean()) {
            if (!ProcessTable.pauseBefore(deadline)) {
                throw new AssertionError("the condition never held");
            }
        }
    }
}
