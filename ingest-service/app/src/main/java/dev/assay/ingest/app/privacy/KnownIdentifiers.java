package dev.assay.ingest.app.privacy;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.sealing.CellCipher;
import dev.assay.stored.StoredFormat;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/** Keeps what a person is known by from the first step of their erasure to the last, when bronze has long lost it. */
@Singleton
public class KnownIdentifiers {
    private static final StoredFormat<Identifiers> FORMAT = new StoredFormat<>(
            "identifiers",
            1,
            object(in -> new Identifiers(
                    in.get("kind", Identifiers::kind, TEXT),
                    in.get("salt", Identifiers::salt, TEXT),
                    in.get("ids", Identifiers::ids, TEXT.list()),
                    in.get("columns", Identifiers::columns, TEXT.list()),
                    in.get("identifying", Identifiers::identifying, TEXT.list()),
                    in.get("personal", Identifiers::personal, TEXT.list()),
                    in.get("shared", Identifiers::shared, TEXT.list()),
                    in.get("partial", Identifiers::partial, BOOLEAN))));

    private final Jdbi jdbi;
    private final KeyStore keys;

    KnownIdentifiers(Jdbi jdbi, KeyStore keys) {
        this.jdbi = jdbi;
        this.keys = keys;
    }

    static Identifiers ofIds(String kind, List<String> ids) {
        return Identifiers.of(kind, UUID.randomUUID().toString(), ids);
    }

    Identifiers of(EraseRequest request) {
        return jdbi.withHandle(handle -> handle.select(
                                "SELECT sealed FROM erasure_identifiers WHERE subject = ?", subject(request))
                        .mapTo(String.class)
                        .findOne())
                .flatMap(cell -> new CellCipher().open(cell, keys.find(CellCipher.keysOf(cell))))
                .map(FORMAT::read)
                .orElseGet(() -> ofIds(request.kind(), List.of()));
    }

    /** Gives all that is known now. */
    Identifiers add(EraseRequest request, Identifiers more) {
        return jdbi.inTransaction(transaction -> {
            AdvisoryLocks.holdFor(transaction, "erasure " + subject(request));
            Identifiers all = of(request).plus(more);
            transaction.execute(
                    "INSERT INTO erasure_identifiers VALUES (?, ?) ON CONFLICT (subject) DO UPDATE SET sealed = excluded.sealed",
                    subject(request),
                    new CellCipher()
                            .seal(CellCipher.OF_DATASET, List.of(keys.ofErasure(subject(request))), FORMAT.write(all)));
            return all;
        });
    }

    void forget(EraseRequest request) {
        keys.destroyOfErasure(subject(request));
        jdbi.useHandle(handle -> handle.execute("DELETE FROM erasure_identifiers WHERE subject = ?", subject(request)));
    }

    private static String subject(EraseRequest request) {
        return request.subjects().get(0);
    }
}
