package dev.assay.registry.store;

import dev.assay.api.registry.HistoryEntry;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.Outbox;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** The registry in PostgreSQL. Changes hold a lock, and each is all or nothing. */
@Singleton
public class RegistryStore {
    private final Jdbi jdbi;
    private final Clock clock;
    private final Dispatcher notifications;
    private volatile Loaded cached = new Loaded(0, Registry.EMPTY);

    public record Made<T>(Edit edit, T outcome) {}

    private record Loaded(long revision, Registry registry) {}

    RegistryStore(Jdbi jdbi, Clock clock, Dispatcher notifications) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.notifications = notifications;
    }

    public Registry read() {
        return current().registry();
    }

    public long revision() {
        return jdbi.withHandle(RegistryStore::revision);
    }

    /** An edit that is never saved. */
    public Edit rehearse() {
        Loaded loaded = current();
        return new Edit(loaded.registry(), loaded.revision() + 1, clock.instant());
    }

    /** Saves the edit, unless the change throws. */
    public <T> T change(Function<Edit, T> change) {
        return commit(fresh -> new Made<>(fresh, change.apply(fresh))).outcome();
    }

    /**
     * The same for a change that takes long: it is made while others go on, and again under the lock only if one of them came
     * first.
     */
    public <T> Made<T> changeAhead(Function<Edit, T> change, Consumer<Edit> beforeLocking) {
        Edit ahead = rehearse();
        Made<T> made = new Made<>(ahead, change.apply(ahead));
        beforeLocking.accept(ahead);
        return commit(fresh -> fresh.revision() == ahead.revision() ? made : new Made<>(fresh, change.apply(fresh)));
    }

    private <T> Made<T> commit(Function<Edit, Made<T>> change) {
        Made<T> result = jdbi.inTransaction(transaction -> {
            long revision = transaction
                    .select("SELECT revision FROM registry FOR UPDATE")
                    .mapTo(Long.class)
                    .one();
            Registry base = load(transaction, revision).registry();
            Made<T> made = change.apply(new Edit(base, revision + 1, clock.instant()));
            Edit edit = made.edit();
            RunOutbox.save(transaction, edit);
            // A new revision has every replica read and derive all again, so mere runs and notifications get none.
            if (!edit.history().isEmpty() || !edit.registry().holdsTheSameAs(base)) {
                transaction.execute("UPDATE registry SET revision = ?", revision + 1);
                Rows.save(transaction, base, edit.registry());
            }
            edit.history()
                    .forEach(item -> transaction.execute(
                            "INSERT INTO history (at, subject, action, detail) VALUES (?, ?, ?, ?)",
                            edit.now(),
                            item.subject(),
                            item.action(),
                            item.detail()));
            edit.promoted()
                    .forEach(environment -> transaction.execute(
                            "DELETE FROM environments WHERE name = ? AND applied_at = ?",
                            environment.name(),
                            environment.appliedAt()));
            edit.messages().forEach(message -> Outbox.add(transaction, message.event(), message.recipients()));
            return made;
        });
        notifications.wake();
        return result;
    }

    /** Newest first. */
    public List<HistoryEntry> history(@Nullable String subject, long below, int limit) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT * FROM history WHERE id < :below AND (:subject::text IS NULL OR subject = :subject)
                        ORDER BY id DESC LIMIT :limit
                        """)
                .bind("below", below)
                .bind("subject", subject)
                .bind("limit", limit)
                .map((row, context) -> new HistoryEntry(
                        row.getLong("id"),
                        row.getTimestamp("at").toInstant(),
                        row.getString("subject"),
                        row.getString("action"),
                        row.getString("detail")))
                .list());
    }

    private Loaded current() {
        Loaded known = cached;
        return jdbi.withHandle(handle -> revision(handle) == known.revision()
                ? known
                : handle.inTransaction(
                        TransactionIsolationLevel.REPEATABLE_READ, snapshot -> load(snapshot, revision(snapshot))));
    }

    private static long revision(Handle handle) {
        return handle.select("SELECT revision FROM registry").mapTo(Long.class).one();
    }

    private Loaded load(Handle handle, long revision) {
        Loaded known = cached;
        Loaded loaded =
                known.revision() == revision ? known : new Loaded(revision, Rows.load(handle, known.registry()));
        cached = loaded;
        return loaded;
    }
}
