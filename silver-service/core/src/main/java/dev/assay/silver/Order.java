package dev.assay.silver;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.Cancellation;
import dev.assay.tables.Lake;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which run asks for a change to silver, and which failed checks it lets through. */
public record Order(String runId, @Nullable Acceptance accept, Cancellation cancellation, Pass pass) {
    /** Where the tables of one release have rules about each other, its work is done twice. */
    public sealed interface Pass {
        record Only() implements Pass {}

        /** Nothing of it is published, so no check stops it. */
        record Rehearsal() implements Pass {}

        /** @param rehearsed the other datasets as the release will leave them, for the rules to read */
        record Final(Lake rehearsed) implements Pass {}
    }

    public Order(String runId, @Nullable Acceptance accept, Cancellation cancellation) {
        this(runId, accept, cancellation, new Pass.Only());
    }

    public static Order plain(String runId) {
        return new Order(runId, null, new Cancellation());
    }

    Order as(Pass other) {
        return new Order(runId, accept, cancellation, other);
    }

    boolean isRehearsal() {
        return pass instanceof Pass.Rehearsal;
    }

    Check judge(Check check) {
        return check.under(isRehearsal() ? new Acceptance(List.of(check.name()), "a rehearsal") : accept);
    }
}
