package dev.assay.query;

import dev.assay.api.Page;
import dev.assay.api.query.Release;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.tables.Lake;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/releases")
public class ReleasesResource {
    private final Lake lake;
    private final Access access;

    ReleasesResource(Lake lake, Access access) {
        this.lake = lake;
        this.access = access;
    }

    @GET
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "The releases, newest first, each with those of its tables that the caller may read")
    public Page<Release> list(@BeanParam Paging paging) {
        return Page.of(
                lake.releases(paging.below(), paging.size() + 1).stream()
                        .map(release -> new Release(
                                release.id(),
                                release.publishedAt(),
                                release.runId(),
                                release.tables().stream()
                                        .filter(access.caller()::mayRead)
                                        .toList()))
                        .toList(),
                paging.size(),
                release -> Long.toString(release.number()));
    }
}
