package dev.assay.client;

import dev.assay.api.registry.Done;
import dev.assay.api.runs.Range;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.SourceStatus;
import java.util.List;

/** The folders, databases and topics that Assay reads by itself. */
public final class SourcesApi {
    private final Transport http;

    SourcesApi(Transport http) {
        this.http = http;
    }

    public List<SourceStatus> list() {
        return http.at("/v1/sources").all(SourceStatus.class);
    }

    public Run run(String name) {
        return http.at("/v1/sources/%s/run", name).post(Run.class);
    }

    public Run backfill(String name, Range range) {
        return http.at("/v1/sources/%s/backfill", name).post(range, Run.class);
    }

    public Done pause(String name) {
        return http.at("/v1/sources/%s/pause", name).post(Done.class);
    }

    public Done resume(String name) {
        return http.at("/v1/sources/%s/resume", name).post(Done.class);
    }

    public Done remove(String name, boolean purge) {
        return http.at("/v1/sources/%s", name).with("purge", purge).delete(Done.class);
    }

    public Done forgetPosition(String name) {
        return http.at("/v1/positions/%s", name).delete(Done.class);
    }
}
