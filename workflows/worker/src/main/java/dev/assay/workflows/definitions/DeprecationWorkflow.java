package dev.assay.workflows.definitions;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.workflows.api.Deprecation;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.RegistryActivities.Notice;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

public final class DeprecationWorkflow implements Deprecation {
    /** How much of the notice period has passed at each reminder: for three months, some 45, 18 and 4 days are left. */
    private static final List<Integer> REMINDER_PERCENTS = List.of(50, 80, 95);

    private static final Duration OVERDUE_INTERVAL = Duration.ofDays(7);

    private final RegistryActivities registry = new Services().registry;
    private boolean changed;

    @Override
    public void run(DatasetMajor major) {
        while (!Workflow.getInfo().isContinueAsNewSuggested()) {
            changed = false;
            Notice notice = registry.noticeOf(major);
            if (notice == null) {
                if (changed) {
                    continue;
                }
                return;
            }
            Instant now = Instant.ofEpochMilli(Workflow.currentTimeMillis());
            if (now.isBefore(notice.endsAt())) {
                // The registry sends a reminder once, so one that a restart or a signal passed over still goes out.
                lastReminder(notice, now).ifPresent(due -> registry.remindConsumers(major, due));
                Workflow.await(untilNext(notice, now), () -> changed);
            } else if (!registry.retireIfUnused(major, now)) {
                Workflow.await(OVERDUE_INTERVAL, () -> changed);
            }
        }
        Workflow.continueAsNew(major);
    }

    @Override
    public void lookAgain() {
        changed = true;
    }

    private static Optional<Instant> lastReminder(Notice notice, Instant now) {
        return reminders(notice).stream().filter(due -> !due.isAfter(now)).reduce((earlier, later) -> later);
    }

    /** A millisecond more, since the workflow's clock has no finer unit and must not wake short of the time. */
    private static Duration untilNext(Notice notice, Instant now) {
        Instant next =
                reminders(notice).stream().filter(now::isBefore).findFirst().orElse(notice.endsAt());
        return Duration.between(now, next).plusMillis(1);
    }

    private static List<Instant> reminders(Notice notice) {
        Duration period = Duration.between(notice.givenAt(), notice.endsAt());
        return REMINDER_PERCENTS.stream()
                .map(percent ->
                        notice.givenAt().plus(period.multipliedBy(percent).dividedBy(100)))
                .toList();
    }
}
