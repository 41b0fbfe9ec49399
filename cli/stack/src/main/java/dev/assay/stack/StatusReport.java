package dev.assay.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at a stack and changes nothing. */
final class StatusReport {
    private StatusReport() {}

    static StackStatus neverStarted(List<Member> members) {
        return new StackStatus(
                members.stream()
                        .map(member -> new ProcessStatus(member.name(), null, null, false, null, null))
                        .toList(),
                null,
                null,
                null,
                null);
    }

    static StackStatus of(List<Member> members, Servers servers) throws IOException {
        List<ProcessStatus> statuses = new ArrayList<>();
        for (Member member : members) {
            statuses.add(status(member, servers));
        }
        return new StackStatus(
                statuses,
                servers.temporal().ui().orElse(null),
                servers.jaeger().ui().orElse(null),
                servers.postgres().analyst(),
                notice(servers));
    }

    private static ProcessStatus status(Member member, Servers servers) throws IOException {
        String name = member.name();
        if (member.externalSetting().isPresent()) {
            return new ProcessStatus(name, member.url(), null, member.trouble().isEmpty(), null, Origin.EXTERNAL);
        }
        if (member instanceof JaegerServer jaeger && jaeger.isAbsent()) {
            return new ProcessStatus(name, null, null, false, null, Origin.ABSENT);
        }
        Optional<Long> pid = servers.processes().running(name).map(ProcessIdentity::pid);
        Path log = servers.home().log(name);
        return new ProcessStatus(
                name,
                member.url(),
                pid.orElse(null),
                pid.isPresent() && member.trouble().isEmpty(),
                Files.exists(log) ? log : null,
                servers.processes().origin(name).orElse(null));
    }

    private static @Nullable String notice(Servers servers) throws IOException {
        List<String> missing = new ArrayList<>();
        if (servers.temporal().isEmbedded()) {
            missing.add("schedules, Temporal's UI or workflow history that outlives a restart");
        }
        if (servers.jaeger().isAbsent()) {
            missing.add("traces in Jaeger");
        }
        return missing.isEmpty()
                ? null
                : "Running without %s. To get them, put micromamba on PATH, leave ASSAY_SERVERS unset, and run assay down and assay up."
                        .formatted(String.join(", and without ", missing));
    }
}
