package dev.assay.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Threads that each send one order at a time, and the next when they have the answer. */
final class Clients {
    private Clients() {}

    interface Sending {
        void send(int client, Order order) throws IOException, SQLException;
    }

    static void send(int clients, List<Order> orders, Sending sending) {
        List<CompletableFuture<Void>> running = IntStream.range(0, clients)
                .mapToObj(client -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                for (int i = client; i < orders.size(); i += clients) {
                                    sending.send(client, orders.get(i));
                                }
                            } catch (IOException | SQLException e) {
                                throw new IllegalStateException("Client " + client + " failed", e);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        running.forEach(CompletableFuture::join);
    }
}
