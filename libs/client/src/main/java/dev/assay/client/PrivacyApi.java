package dev.assay.client;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.ErasureList;
import dev.assay.api.privacy.Holdings;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.privacy.KeyExchange;
import dev.assay.api.privacy.Person;
import dev.assay.api.privacy.Replayed;
import dev.assay.api.registry.Done;
import dev.assay.api.runs.Run;
import java.util.List;

/** People, and the keys that seal their data. */
public final class PrivacyApi {
    private final Transport http;

    PrivacyApi(Transport http) {
        this.http = http;
    }

    public Holdings find(Person person, boolean withRows) {
        return http.at("/v1/subjects/find").with("rows", withRows).post(person, Holdings.class);
    }

    public Run erase(Person person) {
        return http.at("/v1/subjects/erase").post(person, Run.class);
    }

    public ErasureList erasures() {
        return http.at("/v1/subjects/erasures").get(ErasureList.class);
    }

    public Replayed replay(ErasureList list) {
        return http.at("/v1/subjects/erasures").post(list, Replayed.class);
    }

    /** Whom an erasure looks for, which a workflow's history must not hold. */
    public Identifiers identifiers(EraseRequest request) {
        return http.at("/v1/subjects/identifiers").post(request, Identifiers.class);
    }

    public KeyExchange.Given keys(List<Long> ids) {
        return http.at("/v1/keys/exchange").post(new KeyExchange.Wanted(ids), KeyExchange.Given.class);
    }

    public Done rewrapKeys() {
        return http.at("/v1/keys/rewrap").post(Done.class);
    }
}
