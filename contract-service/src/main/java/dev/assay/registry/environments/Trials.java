package dev.assay.registry.environments;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.Busy;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Preview;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.Proposal;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has silver-service and gold-service build a change beside production, and delete that again. */
@Singleton
public class Trials {
    private final EnvironmentStore store;
    private final ApiClient services;

    public Trials(EnvironmentStore store, ApiClient services) {
        this.store = store;
        this.services = services;
    }

    public Building begin() {
        return new Building();
    }

    /** One trial, which goes when it is closed unless an environment or a rollout has it by then. */
    public final class Building implements AutoCloseable {
        private final String id = UUID.randomUUID().toString();
        private boolean begun;

        public String id() {
            return id;
        }

        /** Previews the proposal so that the trial keeps its tables. */
        public <T> T keeping(Proposal proposal, Function<Proposal, T> preview) {
            ensureBegun();
            return explainingFailure(List.of(id), () -> preview.apply(proposal.keptIn(id)));
        }

        /** @param earlier a trial of much the same change */
        public Trial.Result build(
                Registry after,
                Change planned,
                Map<TableName, TableName> formerNames,
                @Nullable String earlier,
                @Nullable Acceptance accept) {
            ensureBegun();
            String reused = earlier == null || store.isVoid(earlier) ? null : earlier;
            Trial.Result result = explainingFailure(
                    reused == null ? List.of(id) : List.of(id, reused),
                    () -> buildLayers(after, planned, formerNames, reused, accept));
            if (store.isVoid(id)) {
                throw voided();
            }
            return result;
        }

        /** A service that has tables deleted from under it can fail in any way, and none is its fault or the user's. */
        private <T> T explainingFailure(List<String> trials, Supplier<T> work) {
            try {
                return work.get();
            } catch (AssayException e) {
                throw trials.stream().anyMatch(store::isVoid) ? voided() : e;
            }
        }

        private Trial.Result buildLayers(
                Registry after,
                Change planned,
                Map<TableName, TableName> formerNames,
                @Nullable String earlier,
                @Nullable Acceptance accept) {
            Change change = planned.reaching(
                    planned.children().stream()
                            .filter(child -> follows(child, planned, after, accept))
                            .toList(),
                    after);
            Graph graph = after.graph();
            Trial.Result all = new Trial.Result(new Trial(id, null, List.of(), formerNames), List.of(), List.of());
            for (Layer layer : List.of(Layer.SILVER, Layer.GOLD)) {
                List<Model> models = change.builds().stream()
                        .filter(model -> model.table().layer().holdsModels() == layer.holdsModels())
                        .map(model -> ModelDefinitions.of(after, model, graph::liveTableOf))
                        .toList();
                if (!models.isEmpty()
                        || (layer == Layer.SILVER && !change.datasets().isEmpty())) {
                    List<TableName> stopped = all.models().stream()
                            .filter(model -> model.status().stopsDownstream())
                            .map(ModelOutcome::table)
                            .toList();
                    Trial.Result part = services.environments()
                            .build(
                                    layer,
                                    new Trial.Order(all.trial(), models, change.models(), stopped, earlier, accept));
                    all = new Trial.Result(
                            part.trial(),
                            Stream.concat(all.models().stream(), part.models().stream())
                                    .toList(),
                            Stream.concat(all.alreadyStopped().stream(), part.alreadyStopped().stream())
                                    .toList());
                }
            }
            return new Trial.Result(all.trial().after(all.models()), all.models(), all.alreadyStopped());
        }

        /** Whether rows of the table lose or find their parents with the change. The trial then has it. */
        private boolean follows(TableName child, Change change, Registry after, @Nullable Acceptance accept) {
            // The tables of a dataset that is being renamed are not there yet under the names that keys now give.
            if (after.renames().movesADataset()) {
                return false;
            }
            ContractVersion own = contractOf(child, after);
            List<String> others = change.datasets().stream()
                    .map(table -> contractOf(table, after).source())
                    .distinct()
                    .toList();
            Preview moved = services.silver()
                    .preview(new Proposal(own.source(), child.stem(), others, accept, null, id, true, own.renamed()));
            return moved.rejected() + moved.admitted() > 0;
        }

        private static ContractVersion contractOf(TableName silver, Registry registry) {
            return registry.contractOf(registry.major(new DatasetMajor(
                                    silver.stem(), silver.major().orElseThrow()))
                            .orElseThrow())
                    .stored();
        }

        private void ensureBegun() {
            if (!begun) {
                store.beginTrial(id);
                begun = true;
            }
        }

        @Override
        public void close() {
            if (begun) {
                store.endTrial(id);
            }
        }
    }

    public static Busy voided() {
        return new Busy("An erasure or a purge took the tables that were being built.", Duration.ofSeconds(2));
    }

    /** Returns once no trial has a row that it had before. Environments build theirs again when they are next read. */
    public void voidAll() {
        store.voidTrials().forEach(this::deleteTables);
    }

    @Scheduled(identity = "Deleting unused trials", every = "5s", concurrentExecution = SKIP)
    void deleteUnused() {
        for (String id : store.voidUnusedTrials()) {
            deleteTables(id);
            store.forgetTrial(id);
        }
    }

    /** Silver's first, so that a build in gold which begins meanwhile has nothing to read. */
    private void deleteTables(String id) {
        services.environments().discard(Layer.SILVER, id);
        services.environments().discard(Layer.GOLD, id);
    }
}
