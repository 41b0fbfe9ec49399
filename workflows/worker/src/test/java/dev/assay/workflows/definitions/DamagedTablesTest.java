package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.Selection;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Erase;
import dev.assay.workflows.api.Maintain;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.RegistryActivities;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowFailedException;
import io.temporal.common.converter.EncodedValues;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Of the datasets a and b, the first has a damaged bronze table until it is mended. */
class DamagedTablesTest {
    private static final EraseRequest ERASURE = new EraseRequest("customer", List.of("hash"), null);

    private final List<String> done = new CopyOnWriteArrayList<>();
    private volatile boolean mended;

    private final DynamicActivity services =
            arguments -> answer(Activity.getExecutionContext().getInfo().getActivityType(), arguments);

    @Test
    void theUpkeepGoesOnToTheOtherTablesAndThenFails() {
        try (TimeSkipping time = stack()) {
            assertThatThrownBy(() -> time.workflow(Maintain.class).run(new MaintainRequest(false, null)))
                    .isInstanceOf(WorkflowFailedException.class);

            assertThat(done).containsExactly("tidied bronze.b", "tidied gold.m");
            assertThat(time.recorded.error().code()).isEqualTo("TABLE_DAMAGED");
        }
    }

    @Test
    void anErasureClearsTheOtherDatasetsAndIsFinishedOnlyOnceItHasClearedThisOne() {
        try (TimeSkipping time = stack()) {
            assertThatThrownBy(() -> time.workflow(Erase.class).run(ERASURE))
                    .isInstanceOf(WorkflowFailedException.class);
            assertThat(done).containsExactly("cleared b");
            assertThat(time.recorded.error().code()).isEqualTo("TABLE_DAMAGED");

            mended = true;
            done.clear();
            assertThat(time.workflow(Erase.class).run(ERASURE).status()).isEqualTo(Run.Status.PUBLISHED);
            assertThat(done).containsExactly("cleared b", "cleared a", "finished");
        }
    }

    private TimeSkipping stack() {
        return TimeSkipping.withOneFake(services);
    }

    private Object answer(String activity, EncodedValues arguments) {
        Tidied damaged =
                Tidied.failed(TableName.bronze("a"), new AssayException(ErrorCode.TABLE_DAMAGED, "It is damaged."));
        Tidied found = Tidied.of(TableName.bronze("b"), 1, 1);
        MaintenanceActivities.Swept nothing = new MaintenanceActivities.Swept(List.of(), List.of());
        return switch (activity) {
            case "Estate" ->
                new RegistryActivities.Inventory(
                        List.of(
                                new RegistryActivities.Kept("a", null, null),
                                new RegistryActivities.Kept("b", null, null)),
                        List.of(TableName.parse("gold.m")));
            case "TidySilver" -> nothing;
            case "TidyBronze" ->
                arguments.get(0, MaintenanceActivities.Expiry.class).dataset().equals("a")
                        ? damaged
                        : noted("tidied bronze.b", found);
            case "TidyModel" -> noted("tidied gold.m", found);
            case "AnnounceSilver" ->
                new RegistryActivities.Announced(List.of(), Selection.of(List.of(), List.of()), List.of());
            case "DestroyKeys" -> mended ? List.of(found) : List.of(damaged, found);
            case "DatasetsToClear" -> List.of("b", "a");
            case "EraseFromSilver" ->
                noted("cleared " + arguments.get(0, ReworkRequest.class).dataset(), nothing);
            case "LayersToBuild", "ModelsBuiltFrom", "SearchBronze", "SearchSilver" -> List.of();
            case "ForgetExamples", "ClearEnvironments" -> "";
            case "FinishErasure" -> noted("finished", "");
            default -> throw new AssayException(ErrorCode.INTERNAL, activity + " was not expected");
        };
    }

    private Object noted(String step, Object result) {
        done.add(step);
        return result;
    }
}
