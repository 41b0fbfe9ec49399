package dev.assay.registry.freshness;

import static dev.assay.stored.Codec.DOUBLE;
import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.label;
import static dev.assay.stored.Codec.object;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;

/** How a table's last measurement is stored. */
final class FreshnessFormat {
    private static final Codec<Sla.Promise> PROMISE = object(in -> new Sla.Promise(
            in.optional("max_age", Sla.Promise::maxAge, TEXT),
            in.optional("column", Sla.Promise::column, TEXT),
            in.optional("expected_by", Sla.Promise::expectedBy, TEXT)));

    private static final Codec<Freshness.Deadline> DEADLINE = object(in -> new Freshness.Deadline(
            in.get("promised_by", Freshness.Deadline::promisedBy, TABLE),
            in.get("promise", Freshness.Deadline::promise, PROMISE),
            in.optional("as_of", Freshness.Deadline::asOf, INSTANT),
            in.get("due_at", Freshness.Deadline::dueAt, INSTANT)));

    private static final Codec<Freshness.Breach> BREACH = object(in -> new Freshness.Breach(
            in.get("cause", Freshness.Breach::cause, label(Freshness.Cause.class)),
            in.get("source", Freshness.Breach::source, TABLE),
            in.optional("batch_id", Freshness.Breach::batchId, LONG),
            in.get("detail", Freshness.Breach::detail, TEXT),
            in.get("next_command", Freshness.Breach::nextCommand, TEXT)));

    static final StoredFormat<Freshness> FRESHNESS = new StoredFormat<>(
            "freshness",
            1,
            object(in -> new Freshness(
                    in.get("table", Freshness::table, TABLE),
                    in.optional("alias", Freshness::alias, TABLE),
                    in.get("state", Freshness::state, label(Freshness.State.class)),
                    in.optional("deadline", Freshness::deadline, DEADLINE),
                    in.optional("breach", Freshness::breach, BREACH),
                    in.optional("share_in_sla", Freshness::shareInSla, DOUBLE))));

    private FreshnessFormat() {}
}
