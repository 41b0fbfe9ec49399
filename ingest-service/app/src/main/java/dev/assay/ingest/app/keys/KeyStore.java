package dev.assay.ingest.app.keys;

import dev.assay.api.registry.Rename;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.SealKey;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/**
 * The keys, wrapped, in PostgreSQL. Each belongs to an owner: a person by a keyed hash of their id, or a dataset, a file
 * or a purpose by a label. An owner whose row has no key is a tombstone.
 */
@Singleton
public class KeyStore implements KeyIssuer {
    private static final int OWNER_BYTES = 16;
    private static final int SAMPLE = 32;
    private static final String UNLESS_THERE = "ON CONFLICT (owner) DO NOTHING";
    private static final String UNIQUE_VIOLATION = "23505";
    private static final int REWRAPPED_AT_ONCE = 20_000;

    private final Jdbi jdbi;
    private final Path masterFile;

    private record Row(String owner, Optional<SealKey> key) {}

    KeyStore(Jdbi jdbi, ServiceConfig config) {
        this.jdbi = jdbi;
        this.masterFile = config.masterKeyFile()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID, "Set ASSAY_MASTER_KEY_FILE to the file of master keys."));
    }

    @Override
    public Map<Long, SealKey> find(Collection<Long> ids) {
        Map<Long, SealKey> keys = new HashMap<>();
        jdbi.useHandle(handle -> read(handle.createQuery("SELECT * FROM keys WHERE key_id = ANY (:ids)")
                        .bindArray("ids", Long.class, ids))
                .forEach(row -> row.key().ifPresent(key -> keys.put(key.id(), key))));
        return keys;
    }

    @Override
    public String maskSecret() {
        return HexFormat.of().formatHex(of("purpose masks").secret());
    }

    @Override
    public Map<String, SealKey> ofPeople(String kind, Collection<String> ids) {
        Map<String, String> people = ownersOf(kind, ids);
        Map<String, SealKey> keys = new HashMap<>();
        issue(people.keySet()).forEach(row -> row.key().ifPresent(key -> keys.put(people.get(row.owner()), key)));
        return keys;
    }

    @Override
    public SealKey ofDataset(String dataset) {
        return of("dataset " + dataset);
    }

    /** The key that a purged dataset has left under the new name is moved aside. */
    public static void renameDataset(Handle transaction, Rename dataset) {
        String sql = "UPDATE keys SET owner = ? WHERE owner = ?";
        String owner = "dataset " + dataset.newName();
        transaction.execute(sql, owner + " before " + dataset.revision(), owner);
        transaction.execute(sql, owner, "dataset " + dataset.oldName());
    }

    /** A new one each time, since a file's key must never seal other bytes. */
    public SealKey newForFile(String path) {
        destroyOfFile(path);
        return of("file " + path);
    }

    public Optional<SealKey> ofFile(String path) {
        return stored(List.of("file " + path)).stream()
                .flatMap(row -> row.key().stream())
                .findFirst();
    }

    /** For a file that has moved. It joins the caller's transaction. */
    public void moveOfFile(String from, String to) {
        destroyOfFile(to);
        int moved = jdbi.withHandle(
                handle -> handle.execute("UPDATE keys SET owner = ? WHERE owner = ?", "file " + to, "file " + from));
        if (moved == 0) {
            throw new AssayException(
                    ErrorCode.NOT_FOUND, "The upload's key has been destroyed. Upload the file again.");
        }
    }

    public void destroyOfFile(String path) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM keys WHERE owner = ?", "file " + path));
    }

    /** Each id, by the keyed hash that stands for it in tombstones and workflows. */
    public Map<String, String> ownersOf(String kind, Collection<String> ids) {
        try {
            Mac hmac = Mac.getInstance("HmacSHA256");
            hmac.init(new SecretKeySpec(of("purpose ids").secret(), "HmacSHA256"));
            String prefix = kind.toLowerCase(Locale.ROOT) + "\n";
            Map<String, String> owners = new HashMap<>();
            ids.forEach(id -> owners.put(
                    HexFormat.of()
                            .formatHex(hmac.doFinal((prefix + id).getBytes(StandardCharsets.UTF_8)), 0, OWNER_BYTES),
                    id));
            return owners;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It seals what the person is known by, for as long as their erasure lasts. */
    public SealKey ofErasure(String subject) {
        return of("erasure " + subject);
    }

    public void destroyOfErasure(String subject) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM keys WHERE owner = ?", "erasure " + subject));
    }

    /** Wraps every key with the first master key, and says how many needed it. */
    public long rewrap() {
        MasterKeys masters = new MasterKeys(masterFile);
        long total = 0;
        for (int done = -1; done != 0; total += done) {
            done = jdbi.inTransaction(transaction -> {
                List<Row> rows = read(transaction.select(
                        "SELECT * FROM keys WHERE master <> ? LIMIT ? FOR UPDATE",
                        masters.currentId(),
                        REWRAPPED_AT_ONCE));
                return wrapping(
                                transaction.createUpdate(
                                        "UPDATE keys k SET master = :master, wrapped = decode(n.wrapped, 'base64') FROM unnest(:owners, :wrapped) n (owner, wrapped) WHERE k.owner = n.owner"),
                                rows.stream().map(Row::owner).toList(),
                                rows.stream()
                                        .map(row -> row.key().orElseThrow().secret())
                                        .toList(),
                                masters)
                        .execute();
            });
        }
        return total;
    }

    private SealKey of(String owner) {
        return issue(List.of(owner)).stream()
                .flatMap(row -> row.key().stream())
                .findFirst()
                .orElseThrow(() ->
                        new AssayException(ErrorCode.INTERRUPTED, "An erasure destroyed a key just as it was made."));
    }

    private List<Row> issue(Collection<String> owners) {
        // Where all seem new, looking first would only repeat what making them finds out.
        boolean seemNew = owners.size() > 8 * SAMPLE
                && stored(owners.stream().limit(SAMPLE).toList()).isEmpty();
        List<Row> rows = new ArrayList<>(seemNew ? List.of() : stored(owners));
        // In one order, so that two loads with the same new people cannot wait for each other.
        Set<String> missing = new TreeSet<>(owners);
        rows.forEach(row -> missing.remove(row.owner()));
        if (!missing.isEmpty()) {
            List<Row> made = make(List.copyOf(missing), seemNew);
            rows.addAll(made);
            // The rest were there, or another load has been quicker.
            made.forEach(row -> missing.remove(row.owner()));
            rows.addAll(stored(missing));
        }
        return rows;
    }

    private List<Row> make(List<String> owners, boolean seemNew) {
        try {
            // PostgreSQL inserts far faster when it need not be ready for a conflict.
            return insert(owners, seemNew ? "" : UNLESS_THERE);
        } catch (UnableToExecuteStatementException e) {
            if (e.getCause() instanceof SQLException sql && UNIQUE_VIOLATION.equals(sql.getSQLState())) {
                return insert(owners, UNLESS_THERE);
            }
            throw e;
        }
    }

    private List<Row> insert(List<String> owners, String onConflict) {
        MasterKeys masters = new MasterKeys(masterFile);
        Map<String, byte[]> secrets = new LinkedHashMap<>();
        owners.forEach(owner -> secrets.put(owner, SealKey.random(SealKey.BYTES)));
        return jdbi.withHandle(handle -> wrapping(
                        handle.createQuery("""
                INSERT INTO keys (owner, master, wrapped)
                SELECT owner, :master, decode(wrapped, 'base64') FROM unnest(:owners, :wrapped) n (owner, wrapped)
                %s RETURNING owner, key_id
                """.formatted(onConflict)), owners, secrets.values(), masters)
                .map((row, context) -> {
                    String owner = row.getString(1);
                    return new Row(
                            owner,
                            Optional.of(new SealKey(row.getLong(2), Objects.requireNonNull(secrets.get(owner)))));
                })
                .list());
    }

    private List<Row> stored(Collection<String> owners) {
        return jdbi.withHandle(handle -> read(handle.createQuery("SELECT * FROM keys WHERE owner = ANY (:owners)")
                .bindArray("owners", String.class, owners)));
    }

    private List<Row> read(Query query) {
        MasterKeys masters = new MasterKeys(masterFile);
        return query.map((row, context) -> {
                    byte[] wrapped = row.getBytes("wrapped");
                    return new Row(
                            row.getString("owner"),
                            wrapped == null
                                    ? Optional.empty()
                                    : Optional.of(new SealKey(
                                            row.getLong("key_id"), masters.unwrap(row.getString("master"), wrapped))));
                })
                .list();
    }

    private static <S extends SqlStatement<S>> S wrapping(
            S statement, List<String> owners, Collection<byte[]> secrets, MasterKeys masters) {
        return statement
                .bind("master", masters.currentId())
                .bindArray("owners", String.class, owners)
                .bindArray(
                        "wrapped",
                        String.class,
                        secrets.stream()
                                .map(masters::wrap)
                                .map(Base64.getEncoder()::encodeToString)
                                .toList());
    }
}
