package dev.assay.stack;

import java.util.List;

/** The three servers of a home, at given addresses. */
record Servers(Home home, Addresses addresses, ProcessTable processes) {

    PostgresServer postgres() {
        return new PostgresServer(home, addresses, processes);
    }

    TemporalServer temporal() {
        return new TemporalServer(home, addresses, processes);
    }

    JaegerServer jaeger() {
        return new JaegerServer(home, addresses, processes);
    }

    List<Member> all() {
        return List.of(postgres(), temporal(), jaeger());
    }
}
