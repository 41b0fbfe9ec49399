package dev.assay.registry.environments;

import dev.assay.api.environments.Environment;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Project;
import dev.assay.registry.state.Registry;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param project its files that differ from production, as they are written, so that a promotion gets production's variables
 * @param trial null if its tables are to be built again
 */
public record StoredEnvironment(
        String name,
        String owner,
        Instant appliedAt,
        Instant expiresAt,
        Project project,
        List<String> changes,
        Basis basis,
        @Nullable Trial trial) {
    public Environment shown(Registry production) {
        return new Environment(
                name,
                owner,
                appliedAt,
                expiresAt,
                changes,
                trial == null ? List.of() : trial.tables().stream().sorted().toList(),
                trial == null
                        ? List.of()
                        : trial.troubles().keySet().stream().sorted().toList(),
                basis.movedIn(production));
    }
}
