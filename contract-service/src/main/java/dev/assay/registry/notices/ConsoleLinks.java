package dev.assay.registry.notices;

import dev.assay.client.ApiClient;
import dev.assay.core.TableName;
import java.net.URI;

/** The console's pages, which query-service serves. */
public record ConsoleLinks(URI queryService) {
    public String table(TableName table) {
        return page("/console/#/tables/%s", table);
    }

    public String run(String runId) {
        return page("/console/#/runs/%s", runId);
    }

    private String page(String template, Object name) {
        return queryService.toString().replaceFirst("/+$", "") + ApiClient.path(template, name);
    }
}
