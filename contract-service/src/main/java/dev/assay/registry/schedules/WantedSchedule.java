package dev.assay.registry.schedules;

import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Timetable;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.registry.state.Derived;
import dev.assay.registry.state.Registry;
import dev.assay.workflows.api.Maintain;
import dev.assay.workflows.api.Pull;
import dev.assay.workflows.api.Refresh;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleCalendarSpec;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleRange;
import io.temporal.client.schedules.ScheduleSpec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A Temporal Schedule that the registry calls for: a source's, or a model's own. */
record WantedSchedule(String id, String timetable, Class<?> workflow, Object request) {
    /** A run that was due while Temporal was down is made up for, unless it is older than this. */
    private static final Duration CATCH_UP = Duration.ofDays(7);

    private static final Duration SHORTEST_CATCH_UP = Duration.ofMinutes(1);

    static final WantedSchedule UPKEEP =
            new WantedSchedule("maintain", "17 3 * * *", Maintain.class, new MaintainRequest(false, null));

    private static final Derived<List<WantedSchedule>> ALL = new Derived<>(WantedSchedule::derive);

    static List<WantedSchedule> of(Registry registry) {
        return ALL.of(registry);
    }

    private static List<WantedSchedule> derive(Registry registry) {
        Stream<WantedSchedule> sources = registry.sources().stream()
                .flatMap(source -> Stream.ofNullable(source.schedule())
                        .map(line -> new WantedSchedule(
                                Pull.scheduleId(source.name()),
                                line,
                                Pull.class,
                                new PullRequest(source.name(), null))));
        Stream<WantedSchedule> models = registry.models().stream()
                .flatMap(model ->
                        ScheduledModels.scheduled(registry, model).stream().map(table -> of(model.table(), table)));
        return Stream.of(sources, models, Stream.of(UPKEEP))
                .flatMap(each -> each)
                .toList();
    }

    /** A whole table is built even from the same inputs, since its SQL may ask for the date. */
    private static WantedSchedule of(TableName model, TableSettings table) {
        boolean force = table.materialized() == TableSettings.Materialized.TABLE;
        return new WantedSchedule(
                "model-" + model,
                Objects.requireNonNull(table.schedule()),
                Refresh.class,
                new RefreshRequest(List.of(), List.of(model), null, force, null));
    }

    /** Differs whenever the Schedule must. */
    String definition() {
        return timetable + " " + Json.write(request);
    }

    Schedule.Builder builder() {
        Timetable times = Timetable.tryParse(timetable).orElseThrow();
        return Schedule.newBuilder()
                .setSpec(spec(times))
                .setPolicy(SchedulePolicy.newBuilder()
                        .setOverlap(ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP)
                        .setCatchupWindow(
                                times instanceof Timetable.Every every
                                        ? every.interval().plus(SHORTEST_CATCH_UP)
                                        : CATCH_UP)
                        .build())
                .setAction(ScheduleActionStartWorkflow.newBuilder()
                        .setWorkflowType(workflow.getSimpleName())
                        .setArguments(request)
                        .setOptions(WorkflowOptions.newBuilder()
                                .setWorkflowId(id)
                                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                                .build())
                        .build());
    }

    private static ScheduleSpec spec(Timetable times) {
        if (times instanceof Timetable.Every every) {
            return ScheduleSpec.newBuilder()
                    .setIntervals(List.of(new ScheduleIntervalSpec(every.interval())))
                    .build();
        }
        Timetable.Cron cron = (Timetable.Cron) times;
        // In one of Temporal's calendars both kinds of day must match, so either of them takes two.
        List<ScheduleCalendarSpec.Builder> calendars = cron.eitherDay()
                ? List.of(
                        calendar(cron).setDayOfMonth(ranges(cron.days())),
                        calendar(cron).setDayOfWeek(ranges(cron.weekdays())))
                : List.of(calendar(cron).setDayOfMonth(ranges(cron.days())).setDayOfWeek(ranges(cron.weekdays())));
        return ScheduleSpec.newBuilder()
                .setCalendars(calendars.stream()
                        .map(ScheduleCalendarSpec.Builder::build)
                        .toList())
                .setTimeZoneName(cron.zone().getId())
                .build();
    }

    private static ScheduleCalendarSpec.Builder calendar(Timetable.Cron cron) {
        return ScheduleCalendarSpec.newBuilder()
                .setMinutes(ranges(cron.minutes()))
                .setHour(ranges(cron.hours()))
                .setMonth(ranges(cron.months()));
    }

    private static List<ScheduleRange> ranges(List<Integer> sorted) {
        int first = sorted.get(0);
        int last = sorted.get(sorted.size() - 1);
        return last - first + 1 == sorted.size()
                ? List.of(new ScheduleRange(first, last))
                : sorted.stream().map(ScheduleRange::new).toList();
    }
}
