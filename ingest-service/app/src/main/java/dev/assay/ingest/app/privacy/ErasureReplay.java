package dev.assay.ingest.app.privacy;

import static dev.assay.kit.rest.Problems.required;
import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.ErasureList;
import dev.assay.api.privacy.ErasureList.Erased;
import dev.assay.api.privacy.Replayed;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.LockManager;
import dev.assay.core.Zone;
import dev.assay.storage.Storage;
import dev.assay.stored.ErasureFormats;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Jdbi;

/** Erases again, from a restored lake, the people who were erased after its backup was taken. */
@Singleton
public class ErasureReplay {
    private static final Pattern HASH = Pattern.compile("[0-9a-f]{32}");

    private final Jdbi jdbi;
    private final Tombstones tombstones;
    private final Storage storage;
    private final LockManager locks;
    private final ApiClient services;
    private volatile boolean looked;

    ErasureReplay(Jdbi jdbi, Tombstones tombstones, Storage storage, LockManager locks, ApiClient services) {
        this.jdbi = jdbi;
        this.tombstones = tombstones;
        this.storage = storage;
        this.locks = locks;
        this.services = services;
    }

    ErasureList list() {
        return new ErasureList(
                installation(),
                jdbi.withHandle(handle -> handle.select("SELECT kind, subjects FROM erasures ORDER BY subjects")
                        .map((row, context) -> new Erased(row.getString(1), List.of((String[])
                                row.getArray(2).getArray())))
                        .list()));
    }

    /** To repeat it starts nothing, and gives the same runs. */
    Replayed replay(ErasureList list) {
        list.requireOf(installation());
        for (Erased erased : required(list.erasures(), "erasures")) {
            required(required(erased, "an erasure").kind(), "kind");
            if (required(erased.subjects(), "subjects").isEmpty()
                    || !erased.subjects().stream().map(String::valueOf).allMatch(HASH.asMatchPredicate())) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "That list of erasures has been changed: a subject is not a hash. Nothing was erased.");
            }
        }
        return locks.withLock(
                "replaying erasures",
                new Cancellation(),
                () -> new Replayed(
                        list.erasures().size(),
                        list.erasures().stream()
                                .flatMap(erased -> replay(erased).stream())
                                .toList()));
    }

    /** So that they are replayed even if the command that restored the lake did not get as far. */
    @Scheduled(identity = "Replaying the erasures of a restore", every = "5s", concurrentExecution = SKIP)
    void replayWhatARestoreLeft() throws IOException {
        String file = storage.root(Zone.LANDING) + "/" + ErasureList.LEFT_BY_RESTORE;
        if (!looked && storage.exists(file)) {
            try (InputStream in = storage.io().newInputFile(file).newStream()) {
                replay(ErasureFormats.LIST.read(new String(in.readAllBytes(), StandardCharsets.UTF_8)));
            }
            storage.delete(List.of(file));
        }
        looked = true;
    }

    private Optional<String> replay(Erased erased) {
        String[] subjects = erased.subjects().toArray(String[]::new);
        Optional<String> known = jdbi.withHandle(handle -> handle.select(
                        "SELECT coalesce(replayed_by, '') FROM erasures WHERE subjects = ?::text[]", (Object) subjects)
                .mapTo(String.class)
                .findOne());
        if (known.isPresent()) {
            return known.filter(run -> !run.isEmpty());
        }
        EraseRequest request = new EraseRequest(erased.kind(), erased.subjects(), null);
        if (tombstones.keysOf(erased.subjects()).isEmpty()) {
            // They came after the backup, and would come again with the files that are loaded once more.
            tombstones.destroy(request);
            return Optional.empty();
        }
        String run = services.runs().erase(request).runId();
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO erasures VALUES (?, ?, ?) ON CONFLICT (subjects) DO UPDATE SET replayed_by = excluded.replayed_by",
                subjects,
                erased.kind(),
                run));
        return Optional.of(run);
    }

    private String installation() {
        return jdbi.withHandle(handle ->
                handle.select(ErasureList.INSTALLATION_SQL).mapTo(String.class).one());
    }
}
