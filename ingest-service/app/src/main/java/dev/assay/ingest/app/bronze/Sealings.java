package dev.assay.ingest.app.bronze;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.sealing.Sealing;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is to be sealed in each dataset, by all the versions of its contract and by its parents'. */
@Singleton
public class Sealings {
    private final RegistryClient registry;

    Sealings(RegistryClient registry) {
        this.registry = registry;
    }

    public Sealing of(DatasetEntry entry) {
        return of(entry, List.of());
    }

    public List<Sealing> ofPersonalDatasets() {
        return registry.datasets().stream()
                .map(this::of)
                .filter(Sealing::personal)
                .toList();
    }

    /** @param children the way here, since keys may form a cycle */
    private Sealing of(DatasetEntry entry, List<String> children) {
        List<String> way =
                Stream.concat(children.stream(), Stream.of(entry.name())).toList();
        return Sealing.of(
                registry.everyMajor(entry),
                registry.everyVersion(entry),
                parent -> way.contains(parent) ? Optional.empty() : find(parent).map(found -> of(found, way)));
    }

    private Optional<DatasetEntry> find(String dataset) {
        try {
            return Optional.of(registry.dataset(dataset));
        } catch (AssayException e) {
            if (e.code() == ErrorCode.UNKNOWN_DATASET) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
