package dev.assay.kit.lake;

import dev.assay.client.ApiClient;
import dev.assay.sealing.Keyring;
import dev.assay.sealing.SealKey;
import io.quarkus.arc.DefaultBean;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks ingest-service each time, so that no key outlives its erasure here. It answers only silver and query. */
@Singleton
@DefaultBean
public class RemoteKeyring implements Keyring {
    private final ApiClient services;

    RemoteKeyring(ApiClient services) {
        this.services = services;
    }

    @Override
    public Map<Long, SealKey> find(Collection<Long> wanted) {
        List<Long> ids = List.copyOf(wanted);
        List<String> secrets = services.privacy().keys(ids).secrets();
        Map<Long, SealKey> keys = new HashMap<>();
        for (int i = 0; i < ids.size(); i++) {
            if (!secrets.get(i).isEmpty()) {
                keys.put(ids.get(i), new SealKey(ids.get(i), Base64.getDecoder().decode(secrets.get(i))));
            }
        }
        return keys;
    }

    @Override
    public String maskSecret() {
        return services.privacy().keys(List.of()).maskSecret();
    }
}
