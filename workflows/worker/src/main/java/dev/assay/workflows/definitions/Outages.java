package dev.assay.workflows.definitions;

import dev.assay.core.ErrorCode;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Begins a step's retries anew for as long as a part of the stack is down or busy. Temporal's policy counts all failures alike. */
record Outages(Object stub) implements InvocationHandler {
    private static final Set<String> WAITED_OUT = Set.of(ErrorCode.UNREACHABLE.name(), ErrorCode.BUSY.name());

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
                        && WAITED_OUT.contains(cause.getType()))) {
                    throw e.getTargetException();
                }
            }
        }
    }
}
