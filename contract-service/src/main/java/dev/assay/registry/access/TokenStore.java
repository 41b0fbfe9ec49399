package dev.assay.registry.access;

import dev.assay.api.access.Caller;
import dev.assay.api.access.Token;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Sha256;
import dev.assay.kit.access.Callers;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.registry.store.Columns;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** People's tokens, of which only a hash is kept. */
@Singleton
@Startup
public class TokenStore {
    /** The admin's token that the installation is started with. */
    private static final String FIRST = "local";

    private static final int SECRET_BYTES = 32;
    private static final int ID_BYTES = 4;

    private final Jdbi jdbi;
    private final SecureRandom random = new SecureRandom();

    TokenStore(Jdbi jdbi, ServiceConfig config) {
        this.jdbi = jdbi;
        String token = config.token()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID, "contract-service needs ASSAY_TOKEN, the first admin's token."));
        jdbi.useTransaction(transaction -> {
            // Replicas start together, and ON CONFLICT covers only one of the unique columns.
            AdvisoryLocks.holdFor(transaction, "first token");
            transaction.execute("""
                INSERT INTO access.tokens (id, name, sha256, role) VALUES (?, ?, ?, 'ADMIN')
                ON CONFLICT (id) DO UPDATE SET sha256 = excluded.sha256
                """, FIRST, FIRST, Sha256.of(token));
        });
    }

    String newId() {
        return HexFormat.of().formatHex(random(ID_BYTES));
    }

    Token create(String id, Caller holder, @Nullable Instant expiresAt) {
        String secret = "assay_" + HexFormat.of().formatHex(random(SECRET_BYTES));
        return jdbi.withHandle(handle -> handle.createQuery("""
                INSERT INTO access.tokens (id, name, sha256, role, layers, datasets, expires_at)
                VALUES (:id, :name, :hash, :role, :layers, :datasets, :expiresAt) ON CONFLICT DO NOTHING RETURNING *
                """)
                        .bind("id", id)
                        .bind("name", holder.name())
                        .bind("hash", Sha256.of(secret))
                        .bind("role", holder.role().name())
                        .bindArray(
                                "layers",
                                String.class,
                                holder.layers().stream().map(Layer::name).toList())
                        .bindArray("datasets", String.class, holder.datasets())
                        .bindByType("expiresAt", expiresAt, Instant.class)
                        .map((row, context) -> token(row, secret))
                        .findOne())
                .orElseThrow(() -> new AssayException(
                        ErrorCode.IN_USE,
                        "A token named " + holder.name() + " exists. Revoke it, or choose another name."));
    }

    List<Token> all() {
        return jdbi.withHandle(handle -> handle.select("SELECT * FROM access.tokens")
                .map((row, context) -> token(row, null))
                .list());
    }

    /** @param which its id or its name */
    Token revoke(String which) {
        if (which.equals(FIRST)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "This is the token that the stack starts with. To end it, delete secrets/token in ASSAY_HOME, or change ASSAY_TOKEN, and restart.");
        }
        return jdbi.withHandle(handle -> handle.select(
                                "UPDATE access.tokens SET revoked_at = now() WHERE ? IN (id, name) AND revoked_at IS NULL RETURNING *",
                                which)
                        .map((row, context) -> token(row, null))
                        .findFirst())
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND, "No live token has that id or name. `assay token list` shows them."));
    }

    private byte[] random(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private static Token token(ResultSet row, @Nullable String secret) throws SQLException {
        Caller holder = Callers.read(row);
        return new Token(
                row.getString("id"),
                holder.name(),
                holder.role(),
                holder.layers(),
                holder.datasets(),
                row.getTimestamp("created_at").toInstant(),
                Columns.instant(row, "expires_at"),
                Columns.instant(row, "revoked_at"),
                secret);
    }
}
