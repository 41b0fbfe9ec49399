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
 * @param oldSeed the batch of the seed that it had when it got a contract that was meant for the next seed
 */
public record Major(
        DatasetMajor id,
        String contractId,
        Version version,
        State state,
        @Nullable Notice notice,
        @Nullable Long oldSeed) {
    public Major(DatasetMajor id, String contractId, Version version, State state, @Nullable Notice notice) {
        this(id, contractId, version, state, notice, null);
    }

    public boolean isFed() {
        return state != State.RETIRED;
    }

    public Major under(Version next) {
        return new Major(id, contractId, next, state, notice, oldSeed);
    }

    public Major deprecated(Notice given) {
        return new Major(id, contractId, version, State.DEPRECATED, given, oldSeed);
    }

    public Major withoutNotice(State next) {
        return new Major(id, contractId, version, next, null, oldSeed);
    }

    public Major withOldSeed(@Nullable Long batch) {
        return new Major(id, contractId, version, state, notice, batch);
    }
}
