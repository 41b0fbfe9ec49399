package dev.assay.kit.access;

import dev.assay.core.Sha256;
import dev.assay.kit.config.ServiceConfig;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jdbi.v3.core.Jdbi;

/**
 * What this service calls the others with. It is made from the service's database password, and PostgreSQL lets a role
 * register a token for itself alone, so there is no further secret to hand out.
 */
@Singleton
public class ServiceToken {
    private final String token;

    ServiceToken(
            Jdbi jdbi, ServiceConfig config, @ConfigProperty(name = "quarkus.datasource.password") String password) {
        this.token = Sha256.of("service token\n" + config.schema() + "\n" + password);
        jdbi.useTransaction(transaction -> {
            // Replicas start together, and ON CONFLICT covers only one of the two unique columns.
            transaction.execute("SELECT pg_advisory_xact_lock(hashtextextended('token ' || current_user, 0))");
            transaction.execute(
                    "INSERT INTO access.service_tokens VALUES (current_user, ?) ON CONFLICT (service) DO UPDATE SET sha256 = excluded.sha256",
                    Sha256.of(token));
        });
    }

    public String token() {
        return token;
    }
}
