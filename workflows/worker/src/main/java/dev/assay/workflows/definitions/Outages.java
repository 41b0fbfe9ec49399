package dev.assay.workflows.definitions;

import dev.assay.core.ErrorCode;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Begins a step's retries anew for as long as what it needs is away or busy. Temporal's policy counts all failures alike. */
record Outages(Object stub) implements InvocationHandler {
    static <T> T waitedOut(Class<T> activities, T stub) {
        return activities.cast(
                Proxy.newProxyInstance(activities.getClassLoader(), new Class<?>[] {activities}, new Outages(stub)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method step, Object @Nullable [] arguments) throws Throwable {
        while (true) {
            try {
                return step.invoke(stub, arguments);
            } catch (InvocationTargetException e) {
                if (!(e.getTargetException() instanceof ActivityFailure failure
                        && failure.getCause() instanceof ApplicationFailure cause
                        && ErrorCode.named(cause.getType())
                                .filter(Outages::isWaitedOut)
                                .isPresent())) {
                    throw e.getTargetException();
                }
            }
        }
    }

    private static boolean isWaitedOut(ErrorCode code) {
        return code == ErrorCode.UNREACHABLE
                || code == ErrorCode.BUSY
                || (code.isOutage() && Workflow.getVersion("all-outages", Workflow.DEFAULT_VERSION, 1) == 1);
    }
}
