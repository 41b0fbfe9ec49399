package dev.assay.ingest.app.privacy;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.core.Json;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.sealing.CellCipher;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/** Keeps what a person is known by from the first step of their erasure to the last, when bronze has long lost it. */
@Singleton
public class KnownIdentifiers {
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
                .map(json -> Json.read(json, Identifiers.class))
                .orElseGet(() -> ofIds(request.kind(), List.of()));
    }

    /** Gives all that is known now. */
    Identifiers add(EraseRequest request, Identifiers more) {
        return jdbi.inTransaction(transaction -> {
            transaction.execute("SELECT pg_advisory_xact_lock(hashtextextended('erasure ' || ?, 0))", subject(request));
            Identifiers all = of(request).plus(more);
            transaction.execute(
                    "INSERT INTO erasure_identifiers VALUES (?, ?) ON CONFLICT (subject) DO UPDATE SET sealed = excluded.sealed",
                    subject(request),
                    new CellCipher()
                            .seal(CellCipher.OF_DATASET, List.of(keys.ofErasure(subject(request))), Json.write(all)));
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
