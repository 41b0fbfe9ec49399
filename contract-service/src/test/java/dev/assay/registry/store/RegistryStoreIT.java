package dev.assay.registry.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.database.TestDatabase;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.NotifySettings;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.StoredModel;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two replicas on one PostgreSQL. */
class RegistryStoreIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.CONTRACT);

    private static final TableName A = TableName.parse("gold.a");
    private static final StoredModel FIRST =
            new StoredModel(A, "gold/a.sql", "SELECT 1", List.of(), null, ModelOverlay.NONE);
    private static final StoredModel READER = new StoredModel(
            TableName.parse("gold.b"),
            "gold/b.sql",
            "FROM gold.a",
            List.of(A),
            null,
            new ModelOverlay(
                    new ModelOverlay.Settings("view", true, "duckdb", "@daily", "books"),
                    true,
                    List.of(new ModelOverlay.Parent("a", A)),
                    A));

    @Test
    void aGraphIsMadeOnceForEachChangeOnWhicheverReplica() {
        DATABASE.jdbi().useHandle(handle -> handle.execute("INSERT INTO registry VALUES (0)"));
        RegistryStore one = replica();
        RegistryStore other = replica();
        change(one, edit -> edit.put(FIRST));
        Graph graph = other.read().graph();
        long revision = other.revision();

        change(one, edit -> {
            edit.remove(FIRST);
            edit.put(FIRST);
            edit.start(new RefreshRequest(List.of(), List.of(A)));
        });

        assertThat(other.revision()).isEqualTo(revision);
        assertThat(other.read().graph()).isSameAs(graph);
        assertThat(new RunOutbox(DATABASE.jdbi()).all()).hasSize(1);

        change(one, edit -> edit.put(READER));

        assertThat(other.revision()).isEqualTo(revision + 1);
        assertThat(other.read().graph().readersOf(A)).containsExactly(READER);
        assertThat(graph.readersOf(A)).isEmpty();
    }

    @Test
    void aPromotedEnvironmentGoesInTheCommitOfItsChangesUnlessItWasAppliedAgain() {
        Instant applied = Instant.parse("2026-01-01T00:00:00Z");
        DATABASE.jdbi().useHandle(handle -> {
            handle.execute("INSERT INTO registry VALUES (0)");
            handle.execute(
                    "INSERT INTO environments VALUES ('pr-1', 'ann', ?, 'infinity', NULL, '{}', '{}', '{}', NULL, '{}', NULL, '{}')",
                    applied);
            handle.execute("ALTER TABLE history ADD CONSTRAINT refused CHECK (subject <> 'refused')");
        });
        RegistryStore store = replica();
        Consumer<Edit> promotion = edit -> {
            edit.put(FIRST);
            edit.end(new Edit.Promoted("pr-1", applied));
        };

        assertThatThrownBy(() -> change(store, promotion.andThen(edit -> edit.log("refused", "", ""))))
                .hasMessageContaining("refused");
        change(store, edit -> edit.end(new Edit.Promoted("pr-1", applied.minusSeconds(1))));

        assertThat(store.read().models()).isEmpty();
        assertThat(environments()).containsExactly("pr-1");

        change(store, promotion);

        assertThat(store.read().models()).containsExactly(FIRST);
        assertThat(environments()).isEmpty();
    }

    private static List<String> environments() {
        return DATABASE.jdbi()
                .withHandle(handle -> handle.select("SELECT name FROM environments")
                        .mapTo(String.class)
                        .list());
    }

    private static void change(RegistryStore store, Consumer<Edit> change) {
        store.change(edit -> {
            change.accept(edit);
            return edit;
        });
    }

    private static RegistryStore replica() {
        Clock clock = Clock.systemUTC();
        return new RegistryStore(
                DATABASE.jdbi(),
                clock,
                new Dispatcher(
                        DATABASE.jdbi(),
                        NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32))),
                        clock));
    }
}
