package dev.assay.client;

import dev.assay.api.access.AuditEntry;
import dev.assay.api.access.Caller;
import dev.assay.api.access.Token;
import dev.assay.api.access.TokenRequest;
import dev.assay.api.query.SignIn;
import dev.assay.api.registry.Done;
import java.util.List;

/** Tokens, sign-ins and the audit log. */
public final class AccessApi {
    private final Transport http;

    AccessApi(Transport http) {
        this.http = http;
    }

    public Caller me() {
        return http.at("/v1/me").get(Caller.class);
    }

    public Token createToken(TokenRequest request) {
        return http.at("/v1/tokens").post(request, Token.class);
    }

    public List<Token> tokens() {
        return http.at("/v1/tokens").all(Token.class);
    }

    public Done revokeToken(String idOrName) {
        return http.at("/v1/tokens/%s", idOrName).delete(Done.class);
    }

    public SignIn signIn() {
        return http.at("/v1/sign-ins").post(SignIn.class);
    }

    public List<AuditEntry> audit(int limit) {
        return http.at("/v1/audit").first(limit, AuditEntry.class);
    }
}
