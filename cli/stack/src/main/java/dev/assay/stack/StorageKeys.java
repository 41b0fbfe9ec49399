package dev.assay.stack;

import dev.assay.core.Service;
import dev.assay.core.Zone;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Leaves a service, of the S3 keys in the user's environment, only its own and those of the zones that it reads. */
final class StorageKeys {
    private static final String PREFIX = "ASSAY_S3_";

    private StorageKeys() {}

    static void narrow(Map<String, String> variables, Service service) {
        Map<String, String> all = Map.copyOf(variables);
        Set<Zone> zones = Zone.readBy(service);
        variables.keySet().removeIf(name -> name.matches(PREFIX + "(.+_)?(ACCESS|SECRET)_KEY"));
        if (zones.isEmpty()) {
            return;
        }
        String own = PREFIX + service.name() + "_SERVICE_";
        boolean hasOwn = all.containsKey(own + "ACCESS_KEY") || all.containsKey(own + "SECRET_KEY");
        for (String half : List.of("ACCESS_KEY", "SECRET_KEY")) {
            // An identity of the service's own stands in for every other.
            copy(all, (hasOwn ? own : PREFIX) + half, variables, PREFIX + half);
            if (!hasOwn) {
                zones.stream()
                        .map(zone -> PREFIX + zone.name() + "_" + half)
                        .forEach(name -> copy(all, name, variables, name));
            }
        }
    }

    private static void copy(Map<String, String> from, String name, Map<String, String> to, String as) {
        String value = from.get(name);
        if (value != null) {
            to.put(as, value);
        }
    }
}
