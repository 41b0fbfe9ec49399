package dev.assay.core;

import java.util.Locale;

/** Assay's own processes. Each has a PostgreSQL schema, a role and a Temporal task queue of its own. */
public enum Service {
    /** Also the front door: it passes the other services' routes on to them. */
    QUERY("query-service"),
    CONTRACT("contract-service"),
    INGEST("ingest-service"),
    SILVER("silver-service"),
    GOLD("gold-service"),
    WORKFLOWS("workflows");

    private final String moduleName;

    Service(String moduleName) {
        this.moduleName = moduleName;
    }

    public String moduleName() {
        return moduleName;
    }

    /** Also the name of its database role. */
    public String schema() {
        return "assay_" + name().toLowerCase(Locale.ROOT);
    }

    public String taskQueue() {
        return "assay-" + name().toLowerCase(Locale.ROOT);
    }
}
