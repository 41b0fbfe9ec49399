package dev.assay.kit.lake;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.client.ApiClient;
import jakarta.inject.Singleton;

/** Asks ingest-service whom to look for, since a workflow's history must not hold that. */
@Singleton
public class PersonsBeingErased {
    private final ApiClient services;

    PersonsBeingErased(ApiClient services) {
        this.services = services;
    }

    public Identifiers of(EraseRequest request) {
        return services.post("/v1/subjects/identifiers", request, Identifiers.class);
    }
}
