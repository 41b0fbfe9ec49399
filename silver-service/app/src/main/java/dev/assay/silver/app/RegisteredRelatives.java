package dev.assay.silver.app;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.Rollout;
import dev.assay.contracts.model.Version;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Relatives;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The datasets as the registry has them now. */
@Singleton
public class RegisteredRelatives implements Relatives {
    private final RegistryClient registry;
    private final @Nullable Map<String, DatasetEntry> kept;

    /** The errors that mean that there is no such dataset. */
    private final Set<ErrorCode> absent;

    @Inject
    RegisteredRelatives(RegistryClient registry) {
        this(registry, null, Set.of(ErrorCode.UNKNOWN_DATASET));
    }

    private RegisteredRelatives(
            RegistryClient registry, @Nullable Map<String, DatasetEntry> kept, Set<ErrorCode> absent) {
        this.absent = absent;
        this.registry = registry;
        this.kept = kept;
    }

    /** For one activity: it asks for each dataset once, until it is told to {@link #forget}. */
    RegisteredRelatives remembering() {
        return new RegisteredRelatives(registry, new HashMap<>(), absent);
    }

    /**
     * A plan may give a new dataset the name that another has left. For a run, such a name means that it is behind the
     * registry, and a parent that it took for absent would go unchecked.
     */
    RegisteredRelatives forPreviews() {
        return new RegisteredRelatives(registry, null, Set.of(ErrorCode.UNKNOWN_DATASET, ErrorCode.RENAMED));
    }

    @Override
    public void forget() {
        if (kept != null) {
            kept.clear();
        }
    }

    DatasetEntry entry(String dataset) {
        return kept == null ? registry.dataset(dataset) : kept.computeIfAbsent(dataset, registry::dataset);
    }

    @Override
    public List<LiveMajor> liveMajorsOf(String dataset) {
        try {
            DatasetEntry entry = entry(dataset);
            return live(entry, entry.liveMajors());
        } catch (AssayException e) {
            if (absent.contains(e.code())) {
                return List.of();
            }
            throw e;
        }
    }

    /** @param wanted empty for all; it is an error if none is live */
    List<LiveMajor> liveMajorsAmong(String dataset, List<Integer> wanted) {
        DatasetEntry entry = entry(dataset);
        return live(entry, entry.liveMajorsAmong(wanted));
    }

    List<String> all() {
        return registry.datasets().stream().map(DatasetEntry::name).toList();
    }

    /** The retired ones too. */
    List<LiveMajor> everyMajorOf(String dataset) {
        DatasetEntry entry = entry(dataset);
        return live(entry, entry.majors());
    }

    @Override
    public List<String> descendantsOf(String dataset) {
        return entry(dataset).descendants();
    }

    @Override
    public List<LiveMajor> versionsOf(LiveMajor major) {
        String dataset = major.dataset().name();
        return registry.versions(entry(dataset).contract()).stream()
                .flatMap(stored -> LiveMajor.allOf(RegistryClient.read(stored), stored.revision()).stream())
                .filter(other -> other.silver().equals(major.silver()))
                .toList();
    }

    @Override
    public void yieldToRollout(LiveMajor major) {
        for (Rollout rollout : registry.rollouts()) {
            if (rollout.datasets().contains(major.silver())) {
                throw rollout.comesFirst();
            }
        }
    }

    @Override
    public TableName resolve(TableName name) {
        return registry.directory().resolve(name).table();
    }

    boolean isParentOrChild(DatasetEntry entry) {
        return !entry.descendants().isEmpty()
                || entry.liveMajors().stream()
                        .anyMatch(major ->
                                !registry.declared(entry, major).enforcedKeys().isEmpty());
    }

    List<LiveMajor> live(DatasetEntry entry, List<DatasetEntry.Major> majors) {
        return majors.stream()
                .map(major -> new LiveMajor(
                        registry.declared(entry, major), Version.parse(major.version()), major.revision()))
                .toList();
    }
}
