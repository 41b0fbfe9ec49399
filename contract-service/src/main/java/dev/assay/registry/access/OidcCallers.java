package dev.assay.registry.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.kit.access.Callers;
import dev.assay.kit.config.ServiceConfig;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.Oidc;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Accepts the access tokens of a company's OpenID Connect provider. A person's groups give their role and its limits. */
@Singleton
public class OidcCallers implements Callers.IdentityProvider {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final List<AccessRole> STRONGEST_FIRST = List.of(
            AccessRole.ADMIN, AccessRole.ENGINEER, AccessRole.PRODUCER, AccessRole.DEVELOPER, AccessRole.ANALYST);

    private final ServiceConfig.Oidc settings;
    private final Instance<TenantIdentityProvider> provider;

    OidcCallers(ServiceConfig config, Instance<TenantIdentityProvider> provider) {
        this.settings = config.oidc();
        this.provider = provider;
    }

    void configure(@Observes Oidc oidc) {
        oidc.create(tenant(settings));
    }

    static OidcTenantConfig tenant(ServiceConfig.Oidc settings) {
        String claim = settings.rolesClaim();
        // Without an audience, a token that the provider gave for any other application would do.
        return settings.url()
                .map(url -> OidcTenantConfig.authServerUrl(url.toString())
                        .token()
                        .audience(settings.audience())
                        .end()
                        .roles()
                        // A slash leads into an object, unless it is within quotes. Auth0 names claims with URLs.
                        .roleClaimPath(claim.matches("https?://.*") ? '"' + claim + '"' : claim)
                        .end()
                        .build())
                .orElseGet(() -> OidcTenantConfig.builder().disableTenant().build());
    }

    @Override
    public Optional<Caller> verify(String jwt) {
        if (settings.url().isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(callerOf(provider.get()
                    .authenticate(new AccessTokenCredential(jwt))
                    .await()
                    .atMost(PATIENCE)));
        } catch (AuthenticationFailedException e) {
            return Optional.empty();
        }
    }

    private Caller callerOf(SecurityIdentity identity) {
        String name = identity.getPrincipal().getName();
        AccessRole role = STRONGEST_FIRST.stream()
                .filter(each -> identity.getRoles().contains("assay-" + each.label()))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.FORBIDDEN,
                        name
                                + " is in none of the groups assay-admin, assay-engineer, assay-producer, assay-developer and assay-analyst."
                                + " Assay looks for them in the token's claim " + settings.rolesClaim()
                                + " (ASSAY_OIDC_ROLES_CLAIM)."));
        return Caller.of(
                name,
                role,
                role != AccessRole.ANALYST
                        ? List.of()
                        : groups(identity, "assay-layer-")
                                .map(layer -> Labelled.find(Layer.class, layer)
                                        .orElseThrow(() -> new AssayException(
                                                ErrorCode.FORBIDDEN,
                                                "The group assay-layer-" + layer + " names no layer.")))
                                .toList(),
                role != AccessRole.PRODUCER
                        ? List.of()
                        : groups(identity, "assay-dataset-").toList());
    }

    private static Stream<String> groups(SecurityIdentity identity, String prefix) {
        return identity.getRoles().stream()
                .filter(group -> group.startsWith(prefix))
                .map(group -> group.substring(prefix.length()))
                .sorted();
    }
}
