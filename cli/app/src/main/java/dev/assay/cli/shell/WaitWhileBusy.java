package dev.assay.cli.shell;

import dev.assay.api.Busy;
import dev.assay.client.BusyPolicy;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits for as long as a busy stack asks, and says so once. */
record WaitWhileBusy(Terminal terminal) implements BusyPolicy {
    private static final Duration LONGEST = Duration.ofMinutes(30);

    @Override
    public void await(Busy refusal, Duration waited) {
        if (waited.compareTo(LONGEST) >= 0) {
            throw new Busy(
                    refusal.getMessage() + " It has been so for " + LONGEST.toMinutes()
                            + " minutes; see `assay status` and `assay runs`.",
                    refusal.retryAfter());
        }
        if (waited.isZero()) {
            // A progress bar may be on the line.
            terminal.err().print(terminal.isInteractive() ? Terminal.CLEAR_LINE : "");
            terminal.note("waiting: " + refusal.getMessage());
        }
        long asked = refusal.retryAfter().toMillis();
        try {
            // Clients that were turned away together must not all come back together.
            Thread.sleep(asked + ThreadLocalRandom.current().nextLong(asked / 2 + 1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refusal;
        }
    }
}
