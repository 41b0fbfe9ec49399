package dev.assay.cli.shell;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --accept CHECK --reason TEXT}. */
public final class AcceptOption {
    @Option(
            names = "--accept",
            paramLabel = "CHECK",
            description = "Publish although this check fails. It goes on record.")
    List<String> checks = new ArrayList<>();

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record.")
    @Nullable
    String reason;

    /** Null if no check is accepted. */
    public @Nullable Acceptance acceptance() {
        if (checks.isEmpty() != (reason == null)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "--accept and --reason go together: the reason goes on record.");
        }
        return reason == null ? null : new Acceptance(checks, reason);
    }

    /** For a command that takes a reason on its own too. */
    public @Nullable Acceptance acceptanceIfAny() {
        return checks.isEmpty() ? null : acceptance();
    }

    public @Nullable String reason() {
        return reason;
    }
}
