package dev.assay.stack;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Stops members so that none loses what it depends on while it still runs. */
final class Shutdown {
    private Shutdown() {}

    /** Returns the names of those that ran, in the order in which they were stopped. */
    static List<String> inOrder(List<Member> members, ProcessTable processes) throws IOException {
        List<String> stopped = new ArrayList<>();
        for (Class<? extends Member> kind :
                List.of(ServiceProcess.class, JaegerServer.class, TemporalServer.class, PostgresServer.class)) {
            stopped.addAll(
                    processes.stop(members.stream().filter(kind::isInstance).toList()));
        }
        return stopped;
    }
}
