package dev.assay.kit.lake;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.Daemons;
import dev.assay.core.TableName;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.tracing.ActivitySpans;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** The threads on which a service builds models, for all its releases and trials together. */
@Singleton
public class ModelWorkers {
    private final ExecutorService pool;
    private final OpenTelemetry telemetry;

    public ModelWorkers(ServiceConfig config, OpenTelemetry telemetry) {
        this.pool = Executors.newFixedThreadPool(config.engine().jobs(), Daemons.named("models"));
        this.telemetry = telemetry;
    }

    /** Its tasks stay in the trace of the thread that asks for it. */
    Executor inThisTrace() {
        return Context.current().wrap((Executor) pool);
    }

    ModelOutcome traced(TableName model, Supplier<ModelOutcome> build) {
        Span span = telemetry
                .getTracer("assay")
                .spanBuilder("BuildModel")
                .setAttribute("assay.table", model.toString())
                .startSpan();
        try (Scope ignored = span.makeCurrent()) {
            ModelOutcome outcome = build.get();
            ActivitySpans.note(outcome);
            return outcome;
        } finally {
            span.end();
        }
    }

    @PreDestroy
    void stop() {
        pool.shutdownNow();
    }
}
