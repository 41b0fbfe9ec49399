package dev.assay.query.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Freshness.Breach;
import dev.assay.api.freshness.Freshness.Cause;
import dev.assay.api.freshness.Freshness.Deadline;
import dev.assay.api.freshness.Freshness.State;
import dev.assay.api.freshness.Sla;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.query.freshness.Deliveries.Delivery;
import dev.assay.query.freshness.Reach.Contents;
import dev.assay.query.freshness.Reach.Fed;
import dev.assay.tables.Lake;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds tables against their promises at one moment, and says why one is broken. */
public final class FreshnessJudge {
    private final Deliveries deliveries;
    private final NewestValues newest;
    private final Map<TableName, Sla> slas;
    private final Reach reach;
    private final Instant now;

    /** A deadline, with the delivery that decides it. */
    private record Due(Deadline deadline, Fed fed) {}

    public FreshnessJudge(Lake lake, Deliveries deliveries, NewestValues newest, List<Sla> slas, Instant now) {
        this.deliveries = deliveries;
        this.newest = newest;
        this.slas = slas.stream().collect(Collectors.toMap(Sla::table, sla -> sla));
        this.reach = new Reach(lake, deliveries, this.slas);
        this.now = now;
    }

    public Freshness judge(Sla sla) {
        Contents contents = reach.now(sla.table());
        // A broken promise of its own comes before an input's, since that is the one that its owner answers for.
        Optional<Due> first = dues(contents)
                .min(Comparator.comparing((Due due) -> !(isOver(due.deadline().dueAt())
                                && due.deadline().promisedBy().equals(sla.table())))
                        .thenComparing(due -> due.deadline().dueAt()));
        Optional<Breach> breach =
                first.filter(due -> isOver(due.deadline().dueAt())).map(due -> explain(sla.table(), due));
        State state = breach.isPresent() ? State.STALE : State.FRESH;
        return new Freshness(
                sla.table(),
                sla.alias(),
                contents.isEmpty() ? State.EMPTY : state,
                first.map(Due::deadline).orElse(null),
                breach.orElse(null),
                sla.shareInSla());
    }

    /** Its own promises, and those of its inputs as they were when it read them. */
    private Stream<Due> dues(Contents contents) {
        Sla sla = slas.get(contents.table());
        return sla == null
                ? Stream.empty()
                : Stream.concat(
                        sla.promises().stream().map(promise -> due(sla, promise, contents)),
                        contents.inputs().stream().flatMap(this::dues));
    }

    private Due due(Sla sla, Sla.Promise promise, Contents contents) {
        String column = promise.column();
        Fed fed = column == null
                ? Collections.min(contents.fed(), Reach.OLDEST_FIRST)
                : Collections.max(contents.fed(), Reach.OLDEST_FIRST);
        Instant delivered = fed.at();
        Instant asOf = delivered;
        if (column != null && delivered != null && contents.version() != null && !contents.isEmpty()) {
            // Else one row with a date in the future would keep a table fresh until then.
            asOf = newest.of(contents.version(), column)
                    .map(value -> value.isAfter(delivered) ? delivered : value)
                    .orElse(null);
        }
        Instant dueAt;
        if (asOf != null) {
            dueAt = Deadlines.after(promise, asOf);
        } else {
            dueAt = contents.isEmpty() ? Deadlines.ofFirstBatch(promise, sla.promisedAt()) : sla.promisedAt();
        }
        return new Due(new Deadline(sla.table(), promise, asOf, dueAt), fed);
    }

    private Breach explain(TableName table, Due due) {
        TableName source = due.fed().source();
        Sla.Promise promise = due.deadline().promise();
        Instant held = due.fed().at();
        if (source.layer() == Layer.BRONZE) {
            return neverArrived(source, source.name(), held);
        }
        if (reach.isModel(source)) {
            return notBuilt(source, source + " was never built, or not from data that its inputs still have.");
        }
        Instant available = reach.now(source).fed().get(0).at();
        if (available != null && !available.equals(held) && isInTime(promise, available)) {
            return notBuilt(table, table + " was not built from what " + source + " got at " + time(available) + ".");
        }
        Optional<Delivery> stuck =
                deliveries.last(Reach.majorOf(source), any -> true).filter(batch -> !batch.accepted());
        if (stuck.isPresent()) {
            return stuck(source, stuck.get());
        }
        return held != null && isInTime(promise, held)
                ? oldRows(due.deadline(), held)
                : neverArrived(source, source.dataset(), available);
    }

    private static Breach neverArrived(TableName source, String dataset, @Nullable Instant last) {
        return new Breach(
                Cause.NEVER_ARRIVED,
                source,
                null,
                "No batch of " + dataset
                        + (last == null ? " has ever arrived." : " has arrived since " + time(last) + "."),
                runsOf(dataset));
    }

    private static Breach stuck(TableName source, Delivery batch) {
        String arrived = "Batch " + batch.batchId() + " of " + source.dataset() + " arrived at " + time(batch.at());
        return new Breach(
                batch.blocked() ? Cause.BLOCKED : Cause.UNPUBLISHED,
                source,
                batch.batchId(),
                arrived
                        + (batch.blocked()
                                ? ", and is blocked."
                                : ", and is not published: its run is still going, or failed, or it was reverted."),
                runsOf(source.dataset()));
    }

    private static Breach oldRows(Deadline deadline, Instant delivered) {
        String column = deadline.promise().column();
        return new Breach(
                Cause.OLD_ROWS,
                deadline.promisedBy(),
                null,
                "A batch arrived at " + time(delivered) + ", but in " + deadline.promisedBy()
                        + (deadline.asOf() == null
                                ? " no row has a value in " + column + "."
                                : " the newest " + column + " is " + time(deadline.asOf()) + "."),
                "assay describe " + deadline.promisedBy());
    }

    private static Breach notBuilt(TableName model, String detail) {
        return new Breach(Cause.NOT_BUILT, model, null, detail, "assay runs");
    }

    private static String runsOf(String dataset) {
        return "assay runs --dataset " + dataset;
    }

    private boolean isInTime(Sla.Promise promise, Instant delivered) {
        return !isOver(Deadlines.after(promise, delivered));
    }

    private boolean isOver(Instant dueAt) {
        return now.isAfter(dueAt);
    }

    private static Instant time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS);
    }
}
