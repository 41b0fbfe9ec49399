package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import java.util.Optional;

/** An engine outside this process. It gives the same rows as DuckDB, and says beforehand where it could not. */
public interface Cluster extends Compute, AutoCloseable {
    /** What an optional module offers to {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Does not wait for the cluster, which may be down. */
        Cluster at(String url, EngineSettings settings);
    }

    /**
     * @param what the feature, as a phrase that can follow "it has"
     * @param line of a model's SQL, from 1; 0 if no line is at fault
     */
    record Obstacle(String what, int line) {}

    /** What in the contract keeps the dataset off the cluster. */
    Optional<Obstacle> obstacle(Dataset dataset);

    /** The same for a model's SQL. It asks the cluster, and reads no row. */
    Optional<Obstacle> obstacle(Select model, Cancellation cancellation);

    @Override
    void close();
}
