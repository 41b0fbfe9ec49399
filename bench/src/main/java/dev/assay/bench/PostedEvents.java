package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.stack.StackAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;

/** Posts each order through the front door, with a key, and checks its receipt. It blocks on a socket, as JDBC does. */
record PostedEvents(StackAccess stack, boolean waits) implements Clients.Sending {
    static {
        // Else all but five clients would connect anew for each event.
        System.setProperty("http.maxConnections", "100");
    }

    @Override
    public void send(int client, Order order) throws IOException {
        HttpURLConnection http = (HttpURLConnection) stack.url(Service.QUERY)
                .resolve("/v1/events/orders" + (waits ? "" : "?wait=0"))
                .toURL()
                .openConnection();
        http.setRequestProperty("Authorization", "Bearer " + stack.token());
        http.setRequestProperty("Content-Type", "application/json");
        http.setRequestProperty("Accept", "application/json");
        http.setRequestProperty(ApiClient.IDEMPOTENCY_KEY, "event-" + order.serial());
        http.setDoOutput(true);
        try (OutputStream out = http.getOutputStream()) {
            out.write(order.json().getBytes(UTF_8));
        }
        try (InputStream in = http.getInputStream()) {
            EventReceipt receipt = Json.read(new String(in.readAllBytes(), UTF_8), EventReceipt.class);
            boolean right = receipt.status() == Run.Status.RUNNING
                    ? !waits
                    : receipt.status() == Run.Status.PUBLISHED
                            && receipt.rejected().size() == (order.isValid() ? 0 : 1);
            if (!right || receipt.stored() != 1) {
                throw new IllegalStateException("The receipt of " + order + " is wrong: " + receipt);
            }
        }
    }
}
