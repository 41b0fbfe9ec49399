package dev.assay.backup;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a backup is made of. A file in its folder that is not named here is no part of it.
 *
 * @param timeline empty at first, and another after each restore
 * @param postgres the major version of the server that was dumped
 * @param roles those that own or may use something in the database
 * @param masterKeys the ids of those that its keys are wrapped with
 * @param people whether it holds anybody's key
 * @param shared the dump of the schemas that belong to the administrator, who may be another after a restore
 * @param database the dump of the others
 */
record Contents(
        Instant takenAt,
        String installation,
        String timeline,
        int postgres,
        List<String> roles,
        List<String> masterKeys,
        boolean people,
        Map<String, String> secrets,
        Item shared,
        Item database,
        List<Item> tables,
        List<Original> originals) {

    private static final Codec<Item> ITEM = object(in -> new Item(
            in.get("file", Item::file, TEXT),
            in.get("bytes", Item::bytes, LONG),
            in.get("sha256", Item::sha256, TEXT)));

    private static final Codec<Original> ORIGINAL =
            object(in -> new Original(in.get("path", Original::path, TEXT), in.get("copy", Original::copy, ITEM)));

    static final StoredFormat<Contents> FORMAT = new StoredFormat<>(
            "backup",
            1,
            object(in -> new Contents(
                    in.get("taken_at", Contents::takenAt, INSTANT),
                    in.get("installation", Contents::installation, TEXT),
                    in.get("timeline", Contents::timeline, TEXT),
                    in.get("postgres", Contents::postgres, INT),
                    in.get("roles", Contents::roles, TEXT.list()),
                    in.get("master_keys", Contents::masterKeys, TEXT.list()),
                    in.get("people", Contents::people, BOOLEAN),
                    in.get("secrets", Contents::secrets, TEXT.map()),
                    in.get("shared", Contents::shared, ITEM),
                    in.get("database", Contents::database, ITEM),
                    in.get("tables", Contents::tables, ITEM.list()),
                    in.get("originals", Contents::originals, ORIGINAL.list()))));

    /** @param file relative to the backup's folder */
    record Item(String file, long bytes, String sha256) {}

    /** @param path in the landing zone */
    record Original(String path, Item copy) {}

    List<Item> items() {
        return Stream.of(
                        Stream.of(shared, database),
                        tables.stream(),
                        originals.stream().map(Original::copy))
                .flatMap(items -> items)
                .toList();
    }
}
