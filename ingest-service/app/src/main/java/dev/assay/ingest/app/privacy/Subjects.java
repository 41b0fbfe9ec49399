package dev.assay.ingest.app.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.privacy.Holdings;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.privacy.Person;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.engine.Engine;
import dev.assay.ingest.app.bronze.Sealings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.erasure.BronzeErasure;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Lake;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Who an id names, and what is held of them. It changes nothing. */
@Singleton
public class Subjects {
    private final Lake lake;
    private final Engine engine;
    private final RegistryClient registry;
    private final Sealings sealings;
    private final KeyStore keys;
    private final Tombstones tombstones;

    Subjects(
            Lake lake,
            Engine engine,
            RegistryClient registry,
            Sealings sealings,
            KeyStore keys,
            Tombstones tombstones) {
        this.lake = lake;
        this.engine = engine;
        this.registry = registry;
        this.sealings = sealings;
        this.keys = keys;
        this.tombstones = tombstones;
    }

    /** The id as each dataset with this kind of subject would spell it. */
    List<String> idsOf(Person person) {
        List<Sealing.Subject> all = sealings.ofPersonalDatasets().stream()
                .flatMap(sealing -> sealing.subjects().stream())
                .toList();
        List<Sealing.Subject> ofKind = all.stream()
                .filter(subject -> subject.kind().equalsIgnoreCase(person.kind()))
                .toList();
        if (ofKind.isEmpty()) {
            List<String> kinds =
                    all.stream().map(Sealing.Subject::kind).distinct().sorted().toList();
            throw new AssayException(
                    ErrorCode.NOT_FOUND,
                    "No contract has a column with that kind of subject, so nothing was erased. "
                            + (kinds.isEmpty()
                                    ? "Mark the person's id, as in `subject: customer`, and apply."
                                    : "The kinds are " + String.join(", ", kinds) + "."));
        }
        List<String> ids = ofKind.stream()
                .flatMap(subject -> subject.idIn(person.id()).stream())
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "That id names nobody: it is blank, or one of the contract's nullValues.");
        }
        return ids;
    }

    /** The keyed hashes that stand for them in tombstones and workflows. */
    List<String> hashesOf(String kind, List<String> ids) {
        return keys.ownersOf(kind, ids).keySet().stream().sorted().toList();
    }

    Holdings holdings(String kind, List<String> ids, boolean withRows) {
        List<String> subjects = hashesOf(kind, ids);
        List<Long> own = tombstones.keysOf(subjects);
        List<BronzeErasure> tables = sealings.ofPersonalDatasets().stream()
                .map(sealing -> new BronzeErasure(lake, engine, keys, sealing, own, new Cancellation()))
                .toList();
        Identifiers known = BronzeErasure.identify(KnownIdentifiers.ofIds(kind, ids), tables);
        List<Holdings.InDataset> datasets = new ArrayList<>();
        for (BronzeErasure table : tables) {
            BronzeErasure.Found found = table.find(known);
            boolean cleared = !found.batches().isEmpty() || table.mayHaveLost(known);
            if (cleared || !table.sealing().subjectsOf(kind).isEmpty()) {
                datasets.add(new Holdings.InDataset(
                        table.sealing().dataset(),
                        found.ownRows(),
                        found.unattributedRows(),
                        found.batches(),
                        cleared ? registry.downstreamOf(table.table()) : List.of(),
                        withRows
                                ? table.export(known).stream()
                                        .map(row -> Json.read(row, JsonNode.class))
                                        .toList()
                                : List.of()));
            }
        }
        return new Holdings(kind, tombstones.has(subjects), datasets);
    }
}
