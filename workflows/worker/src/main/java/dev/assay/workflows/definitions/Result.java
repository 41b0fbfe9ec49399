package dev.assay.workflows.definitions;

import dev.assay.api.Problem;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Pulled;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.SilverActivities.Changes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run has done so far, in the shape of its kind. {@link Outcome} is how REST and Temporal show any of them. */
sealed interface Result {
    /** What became of silver and the models, and who was told. */
    record Tables(
            Changes silver,
            List<ModelOutcome> models,
            @Nullable String release,
            List<String> notified) {
        static final Tables NONE = new Tables(new Changes(List.of(), List.of()), List.of(), null, List.of());
    }

    /** Of a run that takes one batch through the layers. */
    record Load(BronzeBatch batch, Tables tables) implements Result {}

    /** Of a run that changes tables with no new batch. */
    record Rework(Tables tables, List<Tidied> tidied) implements Result {}

    /** Of a source's run, whose batches have runs of their own. */
    record Pull(Pulled found) implements Result {
        @Override
        public Tables tables() {
            return Tables.NONE;
        }
    }

    Tables tables();

    default Outcome shown(Run.Status status, Run.Step step, @Nullable Problem error) {
        return new Outcome(
                status,
                step,
                this instanceof Load load ? load.batch() : null,
                tables().silver().verdicts(),
                tables().silver().rebuilt(),
                tables().models(),
                tables().release(),
                tables().notified(),
                this instanceof Pull pull ? pull.found() : null,
                this instanceof Rework rework ? rework.tidied() : List.of(),
                error);
    }
}
