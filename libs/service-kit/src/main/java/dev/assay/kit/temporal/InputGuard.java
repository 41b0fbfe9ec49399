package dev.assay.kit.temporal;

import dev.assay.core.ErrorCode;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import java.util.Arrays;
import java.util.Objects;

/** Fails a workflow that was started with no input. Temporal would take that for a bug, and try it for ever. */
final class InputGuard extends WorkerInterceptorBase {
    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public WorkflowOutput execute(WorkflowInput input) {
                if (Arrays.stream(input.getArguments()).anyMatch(Objects::isNull)) {
                    throw ApplicationFailure.newNonRetryableFailure(
                            "This workflow needs an input, which is one JSON object. Give it with --input.",
                            ErrorCode.BAD_REQUEST.name());
                }
                return super.execute(input);
            }
        };
    }
}
