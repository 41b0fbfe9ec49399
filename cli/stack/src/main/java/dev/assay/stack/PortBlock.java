package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The twenty loopback ports of one stack. */
public record PortBlock(int first) {
    static final int SIZE = 20;
    static final String HOST = "127.0.0.1";
    static final PortBlock DEFAULT = new PortBlock(7400);

    // Below the range from which systems pick ports for outgoing connections.
    private static final int SEARCH_START = 21_000;
    private static final int SEARCH_BLOCKS = 550;

    /** A block that nothing listens on now. The search starts at random, so that parallel builds rarely meet. */
    public static PortBlock findFree() {
        int start = ThreadLocalRandom.current().nextInt(SEARCH_BLOCKS);
        return IntStream.range(start, start + SEARCH_BLOCKS)
                .mapToObj(index -> new PortBlock(SEARCH_START + index % SEARCH_BLOCKS * SIZE))
                .filter(block ->
                        IntStream.range(block.first, block.first + SIZE).allMatch(PortBlock::isFree))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.PORT_IN_USE, "Found no %d free ports in a row; set ASSAY_PORT.".formatted(SIZE)));
    }

    @SuppressWarnings("AddressSelection") // The host is a literal address.
    static boolean isFree(int port) {
        InetSocketAddress address = new InetSocketAddress(HOST, port);
        try (ServerSocket tcp = new ServerSocket();
                DatagramSocket udp = new DatagramSocket(null)) {
            tcp.bind(address);
            udp.bind(address);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @SuppressWarnings("EnumOrdinal") // A test pins each service to its port.
    int port(Service service) {
        return first + service.ordinal();
    }

    int port(ServerPort server) {
        return first + server.offset();
    }

    String address(ServerPort server) {
        return HOST + ":" + port(server);
    }

    URI url(Service service, boolean tls) {
        return URI.create((tls ? "https://" : "http://") + HOST + ":" + port(service));
    }

    URI url(ServerPort server) {
        return URI.create("http://" + address(server));
    }
}
