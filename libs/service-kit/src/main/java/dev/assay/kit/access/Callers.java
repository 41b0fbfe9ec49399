package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Sha256;
import dev.assay.kit.config.ServiceConfig;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** Says whose a token is. It asks the database each time, so that a revocation holds at once. */
@Singleton
public class Callers {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Jdbi jdbi;
    private final ServiceConfig config;
    private final Instance<IdentityProvider> provider;

    /** A company's own sign-in. Only contract-service has one, and the others ask it. */
    public interface IdentityProvider {
        Optional<Caller> verify(String jwt);
    }

    Callers(Jdbi jdbi, ServiceConfig config, Instance<IdentityProvider> provider) {
        this.jdbi = jdbi;
        this.config = config;
        this.provider = provider;
    }

    public Optional<Caller> of(String token) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                SELECT name, role, layers, datasets FROM access.tokens
                WHERE sha256 = :hash AND revoked_at IS NULL AND coalesce(expires_at > now(), true)
                UNION ALL SELECT service, 'SERVICE', '{}', '{}' FROM access.service_tokens WHERE sha256 = :hash
                """)
                        .bind("hash", Sha256.of(token))
                        .map((row, context) -> read(row))
                        .findFirst())
                .or(() -> token.matches("[\\w-]+\\.[\\w-]+\\.[\\w-]+") ? signedIn(token) : Optional.empty());
    }

    /** From a row of {@code access.tokens}. */
    public static Caller read(ResultSet row) throws SQLException {
        return new Caller(
                row.getString("name"),
                AccessRole.valueOf(row.getString("role")),
                Stream.of((String[]) row.getArray("layers").getArray())
                        .map(Layer::valueOf)
                        .toList(),
                List.of((String[]) row.getArray("datasets").getArray()));
    }

    private Optional<Caller> signedIn(String jwt) {
        if (provider.isResolvable()) {
            return provider.get().verify(jwt);
        }
        try {
            return Optional.of(new ApiClient(config.urls()::of, jwt, PATIENCE, Map::of)
                    .access()
                    .me());
        } catch (AssayException e) {
            if (e.code() == ErrorCode.UNAUTHENTICATED) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
