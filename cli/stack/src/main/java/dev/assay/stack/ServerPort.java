package dev.assay.stack;

/** The servers' places in a block of ports, above the services'. Running stacks depend on the offsets. */
enum ServerPort {
    POSTGRES(6),
    TEMPORAL(7),
    TEMPORAL_UI(8),
    TEMPORAL_HTTP(9),
    TEMPORAL_METRICS(10),
    JAEGER_UI(11),
    JAEGER_ZIPKIN(12),
    JAEGER_ADMIN(13),
    JAEGER_COLLECTOR_GRPC(14),
    JAEGER_COLLECTOR_HTTP(15),
    JAEGER_QUERY_GRPC(16),
    /** Shares its number with a UDP port, since the block has no room for one each. */
    JAEGER_AGENT_HTTP(17),
    JAEGER_UDP_COMPACT(17),
    JAEGER_UDP_BINARY(18),
    JAEGER_UDP_ZIPKIN(19);

    private final int offset;

    ServerPort(int offset) {
        this.offset = offset;
    }

    int offset() {
        return offset;
    }
}
