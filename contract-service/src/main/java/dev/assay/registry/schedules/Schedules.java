package dev.assay.registry.schedules;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.runs.PullRequest;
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
import io.temporal.client.schedules.ScheduleState;
import io.temporal.client.schedules.ScheduleUpdate;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Keeps Temporal's Schedules as the registry calls for them. One that Temporal has lost is made again, with its pause. */
@Singleton
public class Schedules {
    private static final Logger LOG = Logger.getLogger(Schedules.class);
    private static final String NONE_HERE = "This stack runs Temporal's in-process server, which has no schedules";
    private static final String TO_GET_THEM =
            " To get them, put micromamba or Temporal's own `temporal` on PATH, and run `assay down` and `assay up`.";

    private static final String PAUSED = "Paused through Assay";
    private static final String RESUMED = "Resumed through Assay";

    private final Supplier<List<WantedSchedule>> calledFor;
    private final Jdbi jdbi;
    private final LockManager locks;
    private final Supplier<WorkflowClient> temporal;

    /** @param next null while it is paused */
    public record Standing(boolean paused, @Nullable Instant next) {}

    /** @param paused null while only Temporal knows */
    private record Made(
            String id, String definition, @Nullable Boolean paused) {}

    @Inject
    Schedules(RegistryStore store, Jdbi jdbi, TemporalConnection temporal, LockManager locks) {
        this(() -> WantedSchedule.of(store.read()), jdbi, temporal::client, locks);
    }

    Schedules(
            Supplier<List<WantedSchedule>> calledFor, Jdbi jdbi, Supplier<WorkflowClient> temporal, LockManager locks) {
        this.calledFor = calledFor;
        this.jdbi = jdbi;
        this.temporal = temporal;
        this.locks = locks;
    }

    /** After a change to the registry. Gives what its author must know: why a schedule is not in force. */
    public List<String> bringUpToDate() {
        return reconcile(false);
    }

    /** Empty if Temporal does not have it. */
    public Optional<Standing> standing(String id) {
        try {
            return describe(id)
                    .map(found -> found.getSchedule().getState().isPaused()
                            ? new Standing(true, null)
                            : new Standing(
                                    false,
                                    found.getInfo().getNextActionTimes().stream()
                                            .findFirst()
                                            .orElse(null)));
        } catch (ScheduleException e) {
            throw refusal(e);
        }
    }

    /** Temporal goes first, so that a request that fails leaves nothing on record. */
    public void setPaused(String id, boolean paused) {
        locks.withLock("schedules", new Cancellation(), () -> {
            try {
                tell(id, paused);
            } catch (ScheduleException e) {
                throw refusal(e);
            }
            recordPause(id, paused);
            return paused;
        });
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
        Map<String, Made> made = jdbi.withHandle(handle -> handle.select("SELECT id, definition, paused FROM schedules")
                .map((row, context) -> new Made(row.getString(1), row.getString(2), row.getObject(3, Boolean.class)))
                .collect(Collectors.toMap(Made::id, each -> each, (first, second) -> first, HashMap::new)));

        List<String> warnings = new ArrayList<>();
        for (WantedSchedule schedule : calledFor.get()) {
            Made onRecord = Objects.requireNonNullElse(made.remove(schedule.id()), new Made(schedule.id(), "", false));
            try {
                if (doubting || !schedule.definition().equals(onRecord.definition())) {
                    bringInLine(schedule, onRecord);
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

    private void bringInLine(WantedSchedule wanted, Made onRecord) {
        Optional<ScheduleDescription> found = describe(wanted.id());
        boolean paused = found.map(
                        there -> agreeOnPause(onRecord, there.getSchedule().getState()))
                .orElseGet(() -> pauseOfLost(wanted, onRecord));
        if (found.isEmpty() || !wanted.definition().equals(onRecord.definition())) {
            put(wanted, paused);
        }
    }

    /** The record holds, unless it has yet to learn of the pause, or someone has set or lifted one in Temporal itself. */
    private boolean agreeOnPause(Made onRecord, ScheduleState state) {
        Boolean paused = onRecord.paused();
        if (paused != null && paused == state.isPaused()) {
            return paused;
        }
        String note = Objects.requireNonNullElse(state.getNote(), "");
        if (paused != null && List.of("", PAUSED, RESUMED).contains(note)) {
            tell(onRecord.id(), paused);
            return paused;
        }
        recordPause(onRecord.id(), state.isPaused());
        return state.isPaused();
    }

    /** Where Temporal has lost the only word of a source's pause, to resume is easier than to take back a load. */
    private boolean pauseOfLost(WantedSchedule wanted, Made onRecord) {
        if (onRecord.paused() != null) {
            return onRecord.paused();
        }
        boolean paused = wanted.request() instanceof PullRequest;
        if (paused) {
            LOG.warnf(
                    "Only Temporal knew whether %s was paused, and has lost it. It is paused until `assay source resume`.",
                    wanted.id());
        }
        recordPause(wanted.id(), paused);
        return paused;
    }

    private Optional<ScheduleDescription> describe(String id) {
        try {
            return Optional.of(client().getHandle(id).describe());
        } catch (ScheduleException e) {
            if (code(e) == Status.Code.NOT_FOUND || code(e) == Status.Code.UNIMPLEMENTED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void tell(String id, boolean paused) {
        ScheduleHandle schedule = client().getHandle(id);
        if (paused) {
            schedule.pause(PAUSED);
        } else {
            schedule.unpause(RESUMED);
        }
    }

    private void recordPause(String id, boolean paused) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO schedules VALUES (?, '', ?) ON CONFLICT (id) DO UPDATE SET paused = excluded.paused",
                id,
                paused));
    }

    /** It goes on record first, so that a crash leaves no schedule that nothing would delete. An update keeps a pause. */
    private void put(WantedSchedule wanted, boolean paused) {
        record(wanted.id(), "");
        try {
            client().createSchedule(
                            wanted.id(),
                            wanted.builder()
                                    .setState(ScheduleState.newBuilder()
                                            .setPaused(paused)
                                            .setNote(paused ? PAUSED : "")
                                            .build())
                                    .build(),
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
        WorkflowClient workflows = temporal.get();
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
