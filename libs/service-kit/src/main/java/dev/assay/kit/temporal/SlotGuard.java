package dev.assay.kit.temporal;

import dev.assay.kit.background.JobSlots;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;

/** Runs each activity in a slot. A local one only keeps the record of runs, and needs none. */
final class SlotGuard extends WorkerInterceptorBase {
    private final JobSlots slots;

    SlotGuard(JobSlots slots) {
        this.slots = slots;
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private boolean local;

            @Override
            public void init(ActivityExecutionContext context) {
                local = context.getInfo().isLocal();
                super.init(context);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                return local ? super.execute(input) : slots.run(() -> super.execute(input));
            }
        };
    }
}
