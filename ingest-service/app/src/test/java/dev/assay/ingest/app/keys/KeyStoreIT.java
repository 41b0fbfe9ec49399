package dev.assay.ingest.app.keys;

import static dev.assay.kit.Refusals.assertRefused;
import static dev.assay.kit.Threads.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.database.TestDatabase;
import dev.assay.sealing.SealKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyStoreIT {
    private static final String NEXT_MASTER = "the second master key, which protects nothing";

    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private Path masterFile;
    private KeyStore keys;

    @BeforeEach
    void open(@TempDir Path folder) {
        masterFile = folder.resolve("master-key");
        keys = TestKeys.open(DATABASE.jdbi(), masterFile);
    }

    @Test
    void aPersonHasOneKeyForEachKindAndTheDatabaseHasNeitherItNorTheirId() {
        SealKey key = keyOf("guest", "ada lovelace");

        assertThat(keyOf("Guest", "ada lovelace").secret()).isEqualTo(key.secret());
        assertThat(keyOf("donor", "ada lovelace").secret()).isNotEqualTo(key.secret());
        assertThat(keys.find(List.of(key.id())).get(key.id()).secret()).isEqualTo(key.secret());
        assertThat(String.join("\n", DATABASE.column("SELECT k::text FROM keys k")))
                .doesNotContain("lovelace", HexFormat.of().formatHex(key.secret()));
    }

    @Test
    void loadsThatMeetTheSameNewPeopleAtOnceAgreeOnTheirKeys() {
        List<String> people = IntStream.range(0, 500).mapToObj(i -> "p" + i).toList();

        List<List<String>> secrets = atOnce(4, load -> {
            Map<String, SealKey> issued = keys.ofPeople("guest", people);
            return people.stream()
                    .map(id -> HexFormat.of().formatHex(issued.get(id).secret()))
                    .toList();
        });

        assertThat(Set.copyOf(secrets)).hasSize(1);
        assertThat(secrets.get(0)).doesNotHaveDuplicates();
    }

    @Test
    void afterARotationTheOldMasterKeyIsNotNeeded() throws IOException {
        SealKey key = keys.ofDataset("orders");
        Files.write(masterFile, List.of(NEXT_MASTER, TestKeys.MASTER));
        keys.ofDataset("made meanwhile");

        assertThat(keys.rewrap()).isOne();
        assertThat(keys.rewrap()).isZero();

        Files.writeString(masterFile, NEXT_MASTER);
        assertThat(keys.ofDataset("orders").secret()).isEqualTo(key.secret());
    }

    @ParameterizedTest
    @CsvSource({"'" + NEXT_MASTER + "', lacks the key", "short, fewer than 32", "'', is empty"})
    void withoutItsMasterKeyAKeyIsNeitherReadNorReplaced(String content, String why) throws IOException {
        SealKey key = keys.ofDataset("orders");
        Files.writeString(masterFile, content);

        assertRefused(ErrorCode.SETTING_INVALID, () -> keys.ofDataset("orders")).hasMessageContaining(why);

        Files.writeString(masterFile, TestKeys.MASTER);
        assertThat(keys.ofDataset("orders").secret()).isEqualTo(key.secret());
    }

    @Test
    void aKeyThatWasAlteredInTheDatabaseIsRefused() {
        keys.ofDataset("orders");
        DATABASE.jdbi()
                .useHandle(handle ->
                        handle.execute("UPDATE keys SET wrapped = set_byte(wrapped, 20, get_byte(wrapped, 20) # 1)"));

        assertRefused(ErrorCode.INTERNAL, () -> keys.ofDataset("orders")).hasMessageContaining("damaged");
    }

    @Test
    void aFilesKeyIsNeverUsedTwiceMovesWithItAndIsGoneOnceDestroyed() {
        SealKey first = keys.newForFile("upload");
        SealKey second = keys.newForFile("upload");
        assertThat(second.secret()).isNotEqualTo(first.secret());

        keys.moveOfFile("upload", "landed");
        assertThat(keys.ofFile("upload")).isEmpty();
        assertThat(keys.ofFile("landed").orElseThrow().secret()).isEqualTo(second.secret());

        keys.destroyOfFile("landed");
        assertThat(keys.find(List.of(first.id(), second.id()))).isEmpty();
        assertRefused(ErrorCode.NOT_FOUND, () -> keys.moveOfFile("landed", "elsewhere"));
    }

    private SealKey keyOf(String kind, String id) {
        return keys.ofPeople(kind, List.of(id)).get(id);
    }
}
