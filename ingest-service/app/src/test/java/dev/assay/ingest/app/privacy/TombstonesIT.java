package dev.assay.ingest.app.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Service;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.keys.TestKeys;
import dev.assay.kit.database.TestDatabase;
import dev.assay.sealing.SealKey;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

        tombstones.destroy(ada);
        // As a step that is retried does.
        tombstones.destroy(ada);

        assertThat(keys.find(List.of(keyId))).isEmpty();
        assertThat(tombstones.keysOf(ada)).containsExactly(keyId);
        tombstones.finish(ada);
        assertThat(tombstones.keysOf(ada)).isEmpty();
        assertThat(tombstones.has(ada)).isTrue();
    }

    @Test
    void someoneWhoIsErasedBeforeTheyComeGetsNoKeyNotEvenFromARotation() {
        tombstones.destroy(subject("ada"));

        assertThat(keys.rewrap()).isZero();
        assertThat(keys.ofPeople("voter", List.of("ada", "bo"))).containsOnlyKeys("bo");
    }

    @Test
    void amongThousandsOfNewPeopleAKnownOneKeepsTheirKeyAndAnErasedOneStaysOut() {
        SealKey known = keys.ofPeople("voter", List.of("v7", "v8")).get("v7");
        tombstones.destroy(subject("v8"));

        Map<String, SealKey> issued = keys.ofPeople(
                "voter", IntStream.range(0, 10_000).mapToObj(i -> "v" + i).toList());

        assertThat(issued).hasSize(9_999).doesNotContainKey("v8");
        assertThat(issued.get("v7").id()).isEqualTo(known.id());
        assertThat(issued.get("v7").secret()).isEqualTo(known.secret());
    }

    private List<String> subject(String id) {
        return List.copyOf(keys.ownersOf("voter", List.of(id)).keySet());
    }
}
