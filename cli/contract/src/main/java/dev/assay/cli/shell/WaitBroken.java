package dev.assay.cli.shell;

import dev.assay.core.AssayException;

/** A command could not wait for its run any longer, which does not stop the run. */
public final class WaitBroken extends AssayException {
    private final String runId;

    public WaitBroken(String runId, String message, AssayException cause) {
        super(cause.code(), message, cause);
        this.runId = runId;
    }

    String runId() {
        return runId;
    }
}
