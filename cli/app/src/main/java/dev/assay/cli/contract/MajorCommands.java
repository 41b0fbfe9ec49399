package dev.assay.cli.contract;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.MajorRequest;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.client.RegistryApi;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that act on one major of a dataset. */
abstract class MajorCommands extends Subcommand {
    @Parameters(paramLabel = "DATASET@MAJOR", description = "Such as orders@1.")
    String major;

    final int send(BiFunction<RegistryApi, DatasetMajor, Done> action) {
        DatasetMajor target = DatasetArgument.parse(major).withMajor();
        return Changed.report(shell(), action.apply(api().registry(), target));
    }

    @Command(name = "ack", description = "Acknowledge, for a consumer, a major's deprecation or its version in review.")
    static final class Ack extends MajorCommands {
        @Option(names = "--consumer", required = true, paramLabel = "NAME", description = "As assay.yaml names it.")
        String consumer;

        @Override
        public Integer call() {
            return send((registry, target) -> registry.acknowledge(target, new MajorRequest.Acknowledge(consumer)));
        }
    }

    @Command(name = "extend", description = "Give a deprecated major longer: by default, one more notice period.")
    static final class Extend extends MajorCommands {
        @Option(names = "--by", paramLabel = "PERIOD", description = "Such as P1M or '14 days'.")
        @Nullable
        String by;

        @Option(
                names = "--until",
                paramLabel = "DATE",
                description = "Such as 2027-06-30, which begins at 00:00 UTC, or a timestamp with its zone.")
        @Nullable
        String until;

        @Override
        public Integer call() {
            if (by != null && until != null) {
                throw new AssayException(ErrorCode.BAD_REQUEST, "Give --by or --until, not both.");
            }
            MajorRequest.Extend request = new MajorRequest.Extend(by, until == null ? null : instant(until));
            return send((registry, target) -> registry.extend(target, request));
        }

        private static Instant instant(String text) {
            try {
                return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
                        .toInstant();
            } catch (DateTimeParseException e) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "--until must be like 2027-06-30 or 2027-06-30T12:00Z, not \"" + text + "\".",
                        e);
            }
        }
    }

    @Command(name = "reinstate", description = "Cancel a major's deprecation.")
    static final class Reinstate extends MajorCommands {
        @Override
        public Integer call() {
            return send(RegistryApi::reinstate);
        }
    }

    @Command(
            name = "retire",
            description = "Retire an old major now, or withdraw the draft of a new one, if nothing reads it.")
    static final class Retire extends MajorCommands {
        @Option(names = "--force", description = "Retire it although it is in use. This goes on record.")
        boolean force;

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record.")
        @Nullable
        String reason;

        @Override
        public Integer call() {
            return send((registry, target) -> registry.retire(target, new MajorRequest.Retire(force, reason)));
        }
    }
}
