package dev.assay.registry.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.kit.config.TestConfig;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.runtime.OidcUtils;
import io.vertx.core.json.JsonObject;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcCallersTest {
    private static final JsonObject CLAIMS = new JsonObject("""
            {"groups": ["assay-analyst"], "realm_access": {"roles": ["assay-engineer"]}, "cognito:groups": ["assay-producer"],
             "https://example.com/claims/roles": ["assay-developer"], "https://example.com/app": {"roles": ["assay-admin"]}}
            """);

    @ParameterizedTest
    @CsvSource(textBlock = """
            groups,                            assay-analyst
            realm_access/roles,                assay-engineer
            cognito:groups,                    assay-producer
            https://example.com/claims/roles,  assay-developer
            '"https://example.com/app"/roles', assay-admin
            """)
    void theRolesComeFromTheClaimThatIsNamedAndFromNoOther(String claim, String role) {
        OidcTenantConfig tenant = OidcCallers.tenant(
                TestConfig.of(Map.of("ASSAY_OIDC_URL", "https://issuer.invalid", "ASSAY_OIDC_ROLES_CLAIM", claim))
                        .oidc());

        assertThat(OidcUtils.findRoles(null, tenant.roles(), CLAIMS)).containsExactly(role);
    }
}
