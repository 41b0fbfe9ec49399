package dev.assay.registry.state;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.TableEntry.State;
import dev.assay.contracts.model.Version;
import dev.assay.workflows.api.RegistryActivities.Notice;
import org.jspecify.annotations.Nullable;

/**
 * One major of one dataset.
 *
 * @param version the version of the contract that its table is under
 * @param notice null unless it is deprecated
 */
public record Major(
        DatasetMajor id,
        String contractId,
        Version version,
        State state,
        @Nullable Notice notice) {

    public boolean isFed() {
        return state != State.RETIRED;
    }

    public Major under(Version next) {
        return new Major(id, contractId, next, state, notice);
    }

    public Major deprecated(Notice given) {
        return new Major(id, contractId, version, State.DEPRECATED, given);
    }

    public Major withoutNotice(State next) {
        return new Major(id, contractId, version, next, null);
    }
}
