package dev.assay.kit.config;

import dev.assay.core.Service;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSourceLoader;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.Map;

/** Reads settings as a service does: from its variables, over the defaults that all services share. */
public final class TestConfig {
    private TestConfig() {}

    public static ServiceConfig of(Map<String, String> variables) {
        return properties(variables).getConfigMapping(ServiceConfig.class);
    }

    static SmallRyeConfig properties(Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "ASSAY_SERVICE",
                "query",
                "ASSAY_SCHEMA",
                Service.QUERY.schema(),
                "ASSAY_TEMPORAL_ADDRESS",
                "temporal.invalid:7233"));
        for (Service service : Service.values()) {
            environment.put("ASSAY_URLS_" + service.name(), "http://" + service.moduleName() + ".invalid");
        }
        environment.putAll(variables);
        return new SmallRyeConfigBuilder()
                .addDiscoveredConverters()
                .withSources(PropertiesConfigSourceLoader.inClassPath(
                        "META-INF/microprofile-config.properties", 100, TestConfig.class.getClassLoader()))
                .withSources(new EnvConfigSource(environment, EnvConfigSource.ORDINAL))
                .withMapping(ServiceConfig.class)
                .build();
    }
}
