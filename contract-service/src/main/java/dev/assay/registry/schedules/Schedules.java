package dev.assay.registry.schedules;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.LockManager;
import dev.assay.kit.temporal.Payloads;
import dev.assay.kit.temporal.TemporalConnection;
import dev.assay.registry.store.RegistryStore;
import io.grpc.Status;
import io.quarkus.scheduler.Scheduled;
import io.temporal.client.WorkflowClient;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleDescription;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleHandle;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.ScheduleUpdate;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Keeps Temporal's Schedules as the registry calls for them. One that Temporal has lost is made again. */
@Singleton
public class Schedules {
    private static final Logger LOG = Logger.getLogger(Schedules.class);
    private static final String NONE_HERE = "This stack runs Temporal's in-process server, which has no schedules";
    private static final String TO_GET_THEM =
            " To get them, put micromamba or Temporal's own `temporal` on PATH, and run `assay down` and `assay up`.";

    private final RegistryStore store;
    private final Jdbi jdbi;
    private final LockManager locks;
    private final TemporalConnection temporal;

    /** @param next null while it is paused */
    public record Standing(boolean paused, @Nullable Instant next) {}

    Schedules(RegistryStore store, Jdbi jdbi, TemporalConnection temporal, LockManager locks) {
        this.locks = locks;
        this.store = store;
        this.jdbi = jdbi;
        this.temporal = temporal;
    }

    /** After a change to the registry. Gives what its author must know: why a schedule is not in force. */
    public List<String> bringUpToDate() {
        return reconcile(false);
    }

    /** Empty if Temporal does not have it. */
    public Optional<Standing> standing(String id) {
        try {
            ScheduleDescription found = client().getHandle(id).describe();
            boolean paused = found.getSchedule().getState().isPaused();
            return Optional.of(new Standing(
                    paused,
                    paused
                            ? null
                            : found.getInfo().getNextActionTimes().stream()
                                    .findFirst()
                                    .orElse(null)));
        } catch (ScheduleException e) {
            if (code(e) == Status.Code.NOT_FOUND || code(e) == Status.Code.UNIMPLEMENTED) {
                return Optional.empty();
            }
            throw refusal(e);
        }
    }

    public void setPaused(String id, boolean paused) {
        try {
            ScheduleHandle schedule = client().getHandle(id);
            if (paused) {
                schedule.pause("Paused through Assay");
            } else {
                schedule.unpause("Resumed through Assay");
            }
        } catch (ScheduleException e) {
            throw refusal(e);
        }
    }

    @Scheduled(identity = "Checking the schedules", every = "30s", concurrentExecution = SKIP)
    void check() {
        reconcile(true);
    }

    /** @param doubting whether to look for the schedules that are on record as made */
    private List<String> reconcile(boolean doubting) {
        return locks.withLock("schedules", new Cancellation(), () -> reconcileUnderLock(doubting));
    }

    private List<String> reconcileUnderLock(boolean doubting) {
        List<WantedSchedule> wanted = WantedSchedule.of(store.read());
        Map<String, String> made = jdbi.withHandle(handle -> handle.select("SELECT id, definition FROM schedules")
                .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first, HashMap::new)));
        List<String> warnings = new ArrayList<>();
        for (WantedSchedule schedule : wanted) {
            boolean current = schedule.definition().equals(made.remove(schedule.id()));
            try {
                if (!current || (doubting && standing(schedule.id()).isEmpty())) {
                    put(schedule);
                }
            } catch (ScheduleException e) {
                if (schedule.equals(WantedSchedule.UPKEEP)) {
                    // No apply asks for it, and it is tried again with the next check.
                    continue;
                }
                if (code(e) == Status.Code.UNIMPLEMENTED) {
                    return List.of(NONE_HERE
                            + ", so no source or model runs by itself: use `assay source run NAME` and `assay apply`."
                            + TO_GET_THEM);
                }
                String warning =
                        "The schedule " + schedule.id() + " is not in force yet, and is tried again every 30 seconds. "
                                + refusal(e).getMessage();
                LOG.warn(warning);
                warnings.add(warning);
                if (code(e) != Status.Code.INVALID_ARGUMENT) {
                    return warnings;
                }
            }
        }
        made.keySet().forEach(this::delete);
        return warnings;
    }

    /** It goes on record first, so that a crash leaves no schedule that nothing would delete. An update keeps a pause. */
    private void put(WantedSchedule wanted) {
        record(wanted.id(), "");
        try {
            client().createSchedule(
                            wanted.id(),
                            wanted.builder().build(),
                            ScheduleOptions.newBuilder().build());
        } catch (ScheduleAlreadyRunningException exists) {
            client().getHandle(wanted.id())
                    .update(now -> new ScheduleUpdate(wanted.builder()
                            .setState(now.getDescription().getSchedule().getState())
                            .build()));
        }
        record(wanted.id(), wanted.definition());
    }

    private void record(String id, String definition) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO schedules VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET definition = excluded.definition",
                id,
                definition));
    }

    private void delete(String id) {
        try {
            client().getHandle(id).delete();
        } catch (ScheduleException e) {
            if (code(e) != Status.Code.NOT_FOUND && code(e) != Status.Code.UNIMPLEMENTED) {
                LOG.warnf("The schedule %s could not be deleted, which will be tried again: %s", id, e.getCause());
                return;
            }
        }
        jdbi.useHandle(handle -> handle.execute("DELETE FROM schedules WHERE id = ?", id));
    }

    private ScheduleClient client() {
        WorkflowClient workflows = temporal.client();
        return ScheduleClient.newInstance(
                workflows.getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                        .setNamespace(workflows.getOptions().getNamespace())
                        .setDataConverter(Payloads.CONVERTER)
                        .build());
    }

    private static Status.Code code(ScheduleException failure) {
        return Status.fromThrowable(failure).getCode();
    }

    private static AssayException refusal(ScheduleException failure) {
        return code(failure) == Status.Code.UNIMPLEMENTED
                ? new AssayException(
                        ErrorCode.SETTING_INVALID, NONE_HERE + " to pause or resume." + TO_GET_THEM, failure)
                : new AssayException(
                        ErrorCode.UNREACHABLE,
                        "Temporal answered " + code(failure) + " ("
                                + Status.fromThrowable(failure).getDescription() + "). See `assay status`.",
                        failure);
    }
}
