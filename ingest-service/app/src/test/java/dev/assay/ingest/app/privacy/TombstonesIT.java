package dev.assay.ingest.app.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.ErasureList;
import dev.assay.core.LockManager;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.keys.TestKeys;
import dev.assay.kit.FakeServices;
import dev.assay.kit.database.TestDatabase;
import dev.assay.sealing.SealKey;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Storage;
import dev.assay.stored.ErasureFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TombstonesIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private final Tombstones tombstones = new Tombstones(DATABASE.jdbi());
    private KeyStore keys;

    @BeforeEach
    void open(@TempDir Path folder) {
        keys = TestKeys.open(DATABASE.jdbi(), folder.resolve("master-key"));
    }

    @Test
    void aDestroyedKeysNumberIsKnownOnlyUntilTheErasureIsFinished() {
        long keyId = keys.ofPeople("voter", List.of("ada")).get("ada").id();
        List<String> ada = subject("ada");
        assertThat(tombstones.has(ada)).isFalse();

        tombstones.destroy(new EraseRequest("voter", ada, null));
        // As a step that is retried does.
        tombstones.destroy(new EraseRequest("voter", ada, null));

        assertThat(keys.find(List.of(keyId))).isEmpty();
        assertThat(tombstones.keysOf(ada)).containsExactly(keyId);
        tombstones.finish(ada);
        assertThat(tombstones.keysOf(ada)).isEmpty();
        assertThat(tombstones.has(ada)).isTrue();
    }

    @Test
    void someoneWhoIsErasedBeforeTheyComeGetsNoKeyNotEvenFromARotation() {
        tombstones.destroy(new EraseRequest("voter", subject("ada"), null));

        assertThat(keys.rewrap()).isZero();
        assertThat(keys.ofPeople("voter", List.of("ada", "bo"))).containsOnlyKeys("bo");
    }

    @Test
    void amongThousandsOfNewPeopleAKnownOneKeepsTheirKeyAndAnErasedOneStaysOut() {
        SealKey known = keys.ofPeople("voter", List.of("v7", "v8")).get("v7");
        tombstones.destroy(new EraseRequest("voter", subject("v8"), null));

        Map<String, SealKey> issued = keys.ofPeople(
                "voter", IntStream.range(0, 10_000).mapToObj(i -> "v" + i).toList());

        assertThat(issued).hasSize(9_999).doesNotContainKey("v8");
        assertThat(issued.get("v7").id()).isEqualTo(known.id());
        assertThat(issued.get("v7").secret()).isEqualTo(known.secret());
    }

    @Test
    void whatARestoreLeftIsReplayedOnceWithNobodyAsking(@TempDir Path lake) throws IOException {
        keys.ofPeople("voter", List.of("back", "other"));
        tombstones.destroy(new EraseRequest("voter", subject("before"), null));
        Storage storage = new FolderStorage(lake);
        try (FakeServices services = new FakeServices()) {
            ErasureReplay replay =
                    new ErasureReplay(DATABASE.jdbi(), tombstones, storage, LockManager.ALONE, services.client());
            ErasureList later = new ErasureList(
                    replay.list().installation(),
                    Stream.of("before", "back", "since")
                            .map(id -> new ErasureList.Erased("voter", subject(id)))
                            .toList());
            String left = storage.root(Zone.LANDING) + "/" + ErasureList.LEFT_BY_RESTORE;
            storage.write(left, file -> Files.writeString(file, ErasureFormats.LIST.write(later)));

            assertThatThrownBy(replay::replayWhatARestoreLeft).hasMessageContaining("no answer");
            assertThat(storage.exists(left)).isTrue();
            services.answer("/v1/runs/erase", Map.of("run_id", "first"));
            replay.replayWhatARestoreLeft();

            services.answer("/v1/runs/erase", Map.of("run_id", "second"));
            assertThat(replay.replay(later).runs()).containsExactly("first");
            assertThat(replay.list().erasures()).containsExactlyInAnyOrderElementsOf(later.erasures());
            assertThat(keys.ofPeople("voter", List.of("since", "other"))).containsOnlyKeys("other");
            assertThat(storage.exists(left)).isFalse();
        }
    }

    private List<String> subject(String id) {
        return List.copyOf(keys.ownersOf("voter", List.of(id)).keySet());
    }
}
