package dev.assay.cli.runs;

import dev.assay.cli.shell.Terminal;
import java.time.Duration;
import java.util.Locale;

/** Shows a long job on standard error: as a bar on a terminal, else as a line for each step. A short one shows nothing. */
public final class ProgressBar implements AutoCloseable {
    private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
    private static final int WIDTH = 30;

    private final Terminal terminal;
    private final long started = System.nanoTime();
    private long drawn = started;
    private String shownStep = "";

    public ProgressBar(Terminal terminal) {
        this.terminal = terminal;
    }

    /** @param done of the whole job, from 0 to 1 */
    void show(double done, String step, String detail) {
        long now = System.nanoTime();
        if (now - started < QUIET_NANOS || now - drawn < REDRAW_NANOS) {
            return;
        }
        drawn = now;
        if (terminal.isInteractive()) {
            int filled = (int) (Math.min(done, 1) * WIDTH);
            terminal.err()
                    .printf(
                            Locale.ROOT,
                            "%s[%s%s] %3ds  %s %s",
                            Terminal.CLEAR_LINE,
                            "#".repeat(filled),
                            "-".repeat(WIDTH - filled),
                            Duration.ofNanos(now - started).toSeconds(),
                            step,
                            detail);
        } else if (!step.equals(shownStep)) {
            terminal.note(step + "...");
        }
        shownStep = step;
    }

    @Override
    public void close() {
        if (terminal.isInteractive() && !shownStep.isEmpty()) {
            terminal.err().printf("%s", Terminal.CLEAR_LINE);
        }
    }
}
