package dev.assay.registry.notices;

import dev.assay.client.ApiClient;
import dev.assay.core.TableName;
import java.net.URI;

/** The console's pages, which query-service serves. */
public record ConsoleLinks(URI queryService) {
    public String table(TableName table) {
        return page("tables", table);
    }

    public String run(String runId) {
        return page("runs", runId);
    }

    private String page(String kind, Object name) {
        return queryService.toString().replaceFirst("/+$", "") + "/console/#/" + kind + "/" + ApiClient.escape(name);
    }
}
