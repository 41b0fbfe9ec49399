package dev.assay.ingest.app.privacy;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.ErasureList;
import dev.assay.api.privacy.Holdings;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.privacy.KeyExchange;
import dev.assay.api.privacy.Person;
import dev.assay.api.privacy.Replayed;
import dev.assay.api.registry.Done;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.Service;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.sealing.SealKey;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;

/** An id is always in a body, never in a URL, which logs and traces would keep. */
@Path("/v1")
public class PrivacyResource {
    private final Subjects subjects;
    private final KnownIdentifiers identifiers;
    private final KeyStore keys;
    private final ErasureReplay erasures;
    private final ApiClient services;
    private final Access access;

    PrivacyResource(
            Subjects subjects,
            KnownIdentifiers identifiers,
            KeyStore keys,
            ErasureReplay erasures,
            ApiClient services,
            Access access) {
        this.subjects = subjects;
        this.identifiers = identifiers;
        this.keys = keys;
        this.erasures = erasures;
        this.services = services;
        this.access = access;
    }

    @POST
    @Path("subjects/erase")
    @Allowed(Who.ADMINS)
    @ResponseStatus(202)
    @Operation(summary = "Erase a person from every dataset with that kind of subject")
    public Run erase(Person person) {
        List<String> ids = noted(person);
        EraseRequest request = new EraseRequest(person.kind(), subjects.hashesOf(person.kind(), ids), null);
        identifiers.add(request, KnownIdentifiers.ofIds(person.kind(), ids));
        return services.runs().erase(request);
    }

    @POST
    @Path("subjects/find")
    @Allowed(Who.ADMINS)
    @Operation(summary = "What an erasure of this person would remove; with `rows`, also their rows")
    public Holdings find(Person person, @RestQuery boolean rows) {
        List<String> ids = noted(person);
        return subjects.holdings(person.kind(), ids, rows);
    }

    @GET
    @Path("subjects/erasures")
    @Allowed(Who.ADMINS)
    @Operation(summary = "Every erasure, by keyed hashes that name nobody, to be replayed after a restore")
    public ErasureList erasures() {
        return erasures.list();
    }

    @POST
    @Path("subjects/erasures")
    @Allowed(Who.ADMINS)
    @Operation(summary = "Erase again whoever on that list has come back with a restore")
    public Replayed replay(ErasureList list) {
        return erasures.replay(required(list, "a body"));
    }

    @POST
    @Path("subjects/identifiers")
    @Allowed(
            value = Who.ONLY_SERVICES,
            services = {Service.SILVER, Service.GOLD},
            audited = false)
    @Operation(summary = "What the person of an unfinished erasure is known by, for the services that look for them")
    public Identifiers identifiers(EraseRequest request) {
        return identifiers.of(required(request, "a body"));
    }

    @POST
    @Path("keys/rewrap")
    @Allowed(Who.ADMINS)
    @Operation(summary = "Wrap every key with the first master key of the file")
    public Done rewrap() {
        return new Done(
                String.format(
                        Locale.ROOT,
                        "%,d keys are wrapped anew. Only a restored backup needs the older master keys.",
                        keys.rewrap()),
                null);
    }

    @POST
    @Path("keys/exchange")
    @Allowed(
            value = Who.ONLY_SERVICES,
            services = {Service.SILVER, Service.QUERY})
    @Operation(summary = "Keys by their numbers, for the services that read bronze")
    public KeyExchange.Given exchange(KeyExchange.Wanted wanted) {
        Map<Long, SealKey> found = keys.find(required(required(wanted, "a body").ids(), "ids"));
        return new KeyExchange.Given(
                wanted.ids().stream()
                        .map(id -> Optional.ofNullable(found.get(id))
                                .map(key -> Base64.getEncoder().encodeToString(key.secret()))
                                .orElse(""))
                        .toList(),
                keys.maskSecret());
    }

    private List<String> noted(Person person) {
        required(required(person, "a body").id(), "id");
        required(person.kind(), "kind");
        List<String> ids = subjects.idsOf(person);
        access.note(person.kind() + " " + subjects.hashesOf(person.kind(), ids).get(0));
        return ids;
    }
}
