package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The namespace and credentials for a Temporal that someone else runs. The services read them; a home keeps them. */
final class TemporalVariables {
    static final String API_KEY = "ASSAY_TEMPORAL_API_KEY";

    private static final String NAMESPACE = "ASSAY_TEMPORAL_NAMESPACE";
    private static final String FORGET = "none";
    private static final List<String> FILES =
            List.of("ASSAY_TEMPORAL_TLS_CA", "ASSAY_TEMPORAL_TLS_CERTIFICATE", "ASSAY_TEMPORAL_TLS_KEY");
    private static final List<String> TEXTS =
            List.of(NAMESPACE, "ASSAY_TEMPORAL_TLS", "ASSAY_TEMPORAL_TLS_SERVER_NAME", API_KEY);

    private TemporalVariables() {}

    static Map<String, String> updated(StackSettings settings, Map<String, String> remembered) {
        Map<String, String> variables = new TreeMap<>(remembered);
        TEXTS.forEach(name -> settings.value(name).ifPresent(text -> variables.put(name, text)));
        FILES.forEach(name -> settings.file(name).ifPresent(file -> variables.put(name, file)));
        variables.keySet().removeIf(name -> settings.value(name).equals(Optional.of(FORGET)));
        return variables;
    }

    /** The stack's own Temporal has one namespace, and neither TLS nor a login. */
    static void refuseForOwnServer(StackSettings settings) {
        Map<String, String> given = updated(settings, Map.of());
        given.remove(NAMESPACE, "default");
        given.remove("ASSAY_TEMPORAL_TLS", "false");
        if (!given.isEmpty()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "Only a Temporal that you run takes %s. Set %s too, or unset that."
                            .formatted(String.join(" and ", given.keySet()), Addresses.TEMPORAL_ADDRESS));
        }
    }

    static void replaceIn(Map<String, String> environment, Map<String, String> variables) {
        TEXTS.forEach(environment::remove);
        FILES.forEach(environment::remove);
        environment.putAll(variables);
    }
}
