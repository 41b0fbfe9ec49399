package dev.assay.kit.background;

import io.temporal.worker.tuning.ActivitySlotInfo;
import io.temporal.worker.tuning.FixedSizeSlotSupplier;
import io.temporal.worker.tuning.SlotReleaseContext;
import io.temporal.worker.tuning.SlotSupplier;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a service work on so many activities at once. One that waits for a lock does not count. */
public final class JobSlots {
    /** Each has a thread. Any more keep their worker, and the rest of the queue stays in Temporal. */
    private static final int MOST_WAITING = 200;

    /** A job that has its lock goes on without a slot after this, in case those that have the slots wait for it. */
    private static final int PATIENCE_MINUTES = 10;

    private static final ThreadLocal<@Nullable Job> CURRENT = new ThreadLocal<>();

    private final Semaphore working;
    private final Semaphore waiting = new Semaphore(MOST_WAITING);
    private final Intake intake;

    public JobSlots(int jobs) {
        this.working = new Semaphore(jobs, true);
        this.intake = new Intake(jobs);
    }

    /** For the worker, which so leaves to other replicas what this one has no room for. */
    public SlotSupplier<ActivitySlotInfo> intake() {
        return intake;
    }

    public <T> T run(Supplier<T> activity) {
        working.acquireUninterruptibly();
        Job job = new Job();
        CURRENT.set(job);
        try {
            return activity.get();
        } finally {
            CURRENT.remove();
            job.leaveSlot();
        }
    }

    /** Lends the slot of this thread's activity, if it runs one, for as long as the wait takes. */
    public static void lendDuring(Runnable wait) {
        Job job = CURRENT.get();
        if (job == null) {
            wait.run();
        } else {
            job.lendDuring(wait);
        }
    }

    private final class Job {
        private boolean hasSlot = true;

        void lendDuring(Runnable wait) {
            boolean replaced = waiting.tryAcquire();
            leaveSlot();
            if (replaced) {
                intake.widen();
            }
            try {
                wait.run();
            } finally {
                if (replaced) {
                    intake.narrow();
                    waiting.release();
                }
            }
            try {
                hasSlot = working.tryAcquire(PATIENCE_MINUTES, TimeUnit.MINUTES);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        }

        void leaveSlot() {
            if (hasSlot) {
                hasSlot = false;
                working.release();
            }
        }
    }

    /** Temporal's pollers hold its permits while they are idle, so one can be taken back only when it is next returned. */
    private static final class Intake extends FixedSizeSlotSupplier<ActivitySlotInfo> {
        private final Semaphore owed = new Semaphore(0);
        private final int jobs;

        Intake(int jobs) {
            super(jobs);
            this.jobs = jobs;
        }

        void widen() {
            releaseSlot(null);
        }

        void narrow() {
            owed.release();
        }

        @Override
        public void releaseSlot(@Nullable SlotReleaseContext<ActivitySlotInfo> unused) {
            if (!owed.tryAcquire()) {
                super.releaseSlot(unused);
            }
        }

        @Override
        public Optional<Integer> getMaximumSlots() {
            return Optional.of(jobs + MOST_WAITING);
        }
    }
}
