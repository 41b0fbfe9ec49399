package dev.assay.kit.tracing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.batches.Batch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.workflows.api.SilverActivities;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import java.util.Arrays;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Puts what an activity worked on, and what came of it, on its span and in the log. Names and counts, never values. */
public final class ActivitySpans extends WorkerInterceptorBase {
    private static final Logger LOG = Logger.getLogger(ActivitySpans.class);
    private static final String TABLE = "assay.table";
    private static final String STATUS = "assay.status";
    private static final String ROWS = "assay.rows";

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            @Override
            public ActivityOutput execute(ActivityInput input) {
                // Before the work, so that the span of a failure says what failed.
                Arrays.stream(input.getArguments())
                        .forEach(argument -> Span.current().setAllAttributes(ofArgument(argument)));
                ActivityOutput output = super.execute(input);
                if (output.getResult() instanceof SilverActivities.Changes changes) {
                    // The batch's own verdicts come last, so that they are what the span keeps.
                    changes.rebuilt().forEach(ActivitySpans::note);
                    changes.verdicts().forEach(ActivitySpans::note);
                } else {
                    note(output.getResult());
                }
                return output;
            }
        };
    }

    /** A span has one value for a name, so each of several results is an event too. */
    public static void note(@Nullable Object result) {
        Attributes facts = ofResult(result);
        if (!facts.isEmpty()) {
            Span.current().setAllAttributes(facts).addEvent("result", facts);
            LOG.info(facts);
        }
    }

    private static Attributes ofArgument(@Nullable Object argument) {
        if (argument instanceof PromoteRequest request) {
            return batch(request.dataset(), request.batchId()).build();
        }
        if (argument instanceof SilverActivities.Promotion promotion) {
            return batch(promotion.batch().dataset(), promotion.batch().batchId())
                    .build();
        }
        return argument instanceof TableName table ? table(table).build() : Attributes.empty();
    }

    private static Attributes ofResult(@Nullable Object result) {
        if (result instanceof Batch landed && landed.bronze() != null) {
            return batch(landed.dataset(), landed.batchId())
                    .put(TABLE, TableName.bronze(landed.dataset()).toString())
                    .put(ROWS, landed.bronze().rows())
                    .build();
        }
        if (result instanceof Verdict verdict) {
            AttributesBuilder facts = batch(verdict.dataset(), verdict.batchId())
                    .put(TABLE, verdict.table().toString())
                    .put(STATUS, verdict.status().label());
            Json.MAPPER
                    .<JsonNode>valueToTree(verdict.rows())
                    .forEachEntry((outcome, rows) -> facts.put(ROWS + "." + outcome, rows.asLong()));
            return facts.build();
        }
        if (result instanceof Rebuilt rebuilt) {
            return table(rebuilt.table())
                    .put(ROWS, rebuilt.rows())
                    .put(ROWS + ".rejected", rebuilt.rejected())
                    .build();
        }
        if (result instanceof ModelOutcome model) {
            AttributesBuilder facts =
                    table(model.table()).put(STATUS, model.status().label());
            Long rows = model.rows();
            return (rows == null ? facts : facts.put(ROWS, rows)).build();
        }
        return Attributes.empty();
    }

    private static AttributesBuilder batch(String dataset, long batchId) {
        return Attributes.builder().put("assay.dataset", dataset).put("assay.batch_id", batchId);
    }

    private static AttributesBuilder table(TableName table) {
        return Attributes.builder().put(TABLE, table.toString());
    }
}
