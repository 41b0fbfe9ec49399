package dev.assay.registry.lifecycle;

import dev.assay.api.batches.Reliance;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.client.ApiClient;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;

/** Asks silver-service what rests on a major. Never under the registry's lock, which may not wait for another service. */
public record Reliances(ApiClient services) {

    /** For a retirement, to which only children matter: without any, silver is not asked. */
    public Reliance onParent(Registry registry, DatasetMajor major) {
        boolean isParent = registry.major(major).filter(Major::isFed).isPresent()
                && !new Families(registry).childrenOf(major.dataset()).isEmpty();
        return isParent ? services.silver().reliance(major) : Reliance.NONE;
    }
}
