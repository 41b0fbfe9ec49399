package dev.assay.registry.environments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.assay.api.Busy;
import dev.assay.api.Problem;
import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.registry.Proposal;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.database.TestDatabase;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With a gold-service whose every build fails, as one does that has its files deleted. */
class TrialsIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.CONTRACT);

    private static final String EARLIER = "the-earlier-trial";
    private static final String LOST = "Failed to read file";

    private HttpServer gold;
    private EnvironmentStore store;
    private Trials trials;
    private volatile Runnable meanwhile = () -> {};
    private volatile String order = "";

    @BeforeEach
    void start() throws IOException {
        gold = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gold.createContext("/", exchange -> {
            order = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            meanwhile.run();
            exchange.getResponseHeaders().add("Content-Type", "application/problem+json");
            exchange.sendResponseHeaders(500, 0);
            try (OutputStream reply = exchange.getResponseBody()) {
                reply.write(Json.write(Problem.of(ErrorCode.INTERNAL, LOST)).getBytes(StandardCharsets.UTF_8));
            }
        });
        gold.start();
        URI url = URI.create("http://127.0.0.1:" + gold.getAddress().getPort());
        store = new EnvironmentStore(DATABASE.jdbi(), Clock.systemUTC());
        trials = new Trials(store, new ApiClient(any -> url, "token", Duration.ofSeconds(30), Map::of));
        store.beginTrial(EARLIER);
    }

    @AfterEach
    void stop() {
        gold.stop(0);
    }

    @Test
    void aFailureOfItsOwnIsPassedOn() {
        assertThatThrownBy(this::build).hasMessage(LOST);
        assertThat(order).contains(EARLIER);
    }

    @Test
    void aBuildThatAnErasureBreaksIsToBeRepeatedAndThenCopiesNothing() {
        meanwhile = store::voidTrials;

        assertThatThrownBy(this::build).isInstanceOf(Busy.class);

        meanwhile = () -> {};

        assertThatThrownBy(this::build).hasMessage(LOST);
        assertThat(order).doesNotContain(EARLIER);
    }

    @Test
    void soIsOneThatCopiesFromAnEnvironmentWhichIsDropped() {
        meanwhile = () -> {
            store.endTrial(EARLIER);
            store.voidUnusedTrials();
        };

        assertThatThrownBy(this::build).isInstanceOf(Busy.class);
    }

    @Test
    void soIsAPreviewWhoseTablesAreKept() {
        try (Trials.Building trial = trials.begin()) {
            assertThatThrownBy(() -> trial.keeping(new Proposal("", "orders", null, null, null, null), kept -> {
                        store.voidTrials();
                        throw new AssayException(ErrorCode.INTERNAL, LOST);
                    }))
                    .isInstanceOf(Busy.class);
        }
    }

    private void build() {
        Edit edit = new Edit(Registry.EMPTY, 1, Instant.EPOCH);
        edit.put(new StoredModel(
                TableName.parse("gold.a"), "gold/a.sql", "SELECT 1", List.of(), null, ModelOverlay.NONE));
        try (Trials.Building trial = trials.begin()) {
            trial.build(edit.registry(), Change.between(Registry.EMPTY, edit.registry()), Map.of(), EARLIER, null);
        }
    }
}
