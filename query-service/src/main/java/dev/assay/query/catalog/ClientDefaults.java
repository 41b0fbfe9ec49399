package dev.assay.query.catalog;

import dev.assay.storage.S3Settings;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The settings that a client takes from the catalog, unless it has its own. */
final class ClientDefaults {
    private ClientDefaults() {}

    /** It reads the variables for no zone, and so never sees a credential. */
    static Map<String, String> of(Map<String, String> variables) {
        Map<String, String> defaults = new TreeMap<>();
        // A client that is too old to read the endpoints would post a report of each scan.
        defaults.put("rest-metrics-reporting-enabled", "false");
        S3Settings.read(variables, Set.of()).ifPresent(s3 -> {
            defaults.put("s3.endpoint", s3.endpoint().toString());
            defaults.put("s3.path-style-access", Boolean.toString(s3.pathStyle()));
            defaults.put("client.region", s3.region());
        });
        return defaults;
    }
}
