package dev.assay.stack;

import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.internal.testservice.TestServicesStarter;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The program that serves Temporal's in-process server. Temporal's own would listen on every interface. */
final class EmbeddedTemporal {
    private EmbeddedTemporal() {}

    /** Takes the port. */
    @SuppressWarnings("AddressSelection") // The host is a literal address.
    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (TestServicesStarter services =
                new TestServicesStarter(/* lockTimeSkipping= */ true, /* initialTimeMillis= */ 0)) {
            HealthStatusManager health = new HealthStatusManager();
            health.setStatus(WorkflowServiceGrpc.SERVICE_NAME, ServingStatus.SERVING);
            Server server = NettyServerBuilder.forAddress(
                            new InetSocketAddress(PortBlock.HOST, Integer.parseInt(arguments[0])))
                    .addService(health.getHealthService())
                    .addService(services.getWorkflowService())
                    .addService(services.getOperatorService())
                    .build();
            server.start().awaitTermination();
        }
    }
}
