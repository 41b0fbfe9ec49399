package dev.assay.api.privacy;

import java.util.List;

/** How the services that read bronze get keys from ingest-service. */
public sealed interface KeyExchange {
    record Wanted(List<Long> ids) implements KeyExchange {}

    /** @param secrets in base64, in the order asked for; empty text for one that has been destroyed */
    record Given(List<String> secrets, String maskSecret) implements KeyExchange {}
}
