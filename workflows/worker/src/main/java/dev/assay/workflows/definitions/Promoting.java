package dev.assay.workflows.definitions;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Substitution;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.api.SilverActivities.Promotion;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Gives a batch its verdicts. Corrections may have removed what blocked their base, so that is judged again after them. */
record Promoting(Services services) {

    Changes promote(Promotion promotion) {
        Changes changes = judge(promotion);
        Substitution what = promotion.batch().substitution();
        if (what == null || what.kind() != Substitution.Kind.CORRECTIONS || changes.blocked()) {
            return changes;
        }
        PromoteRequest base = new PromoteRequest(promotion.batch().dataset(), what.of());
        List<Integer> blocked = services.silver.majorsThatBlocked(base);
        if (blocked.isEmpty()) {
            return changes;
        }
        BronzeBatch bronze =
                Objects.requireNonNull(services.ingest.appendToBronze(base).bronze());
        Changes more = judge(new Promotion(bronze, blocked, true, promotion.accept()));
        return new Changes(
                Stream.concat(changes.verdicts().stream(), more.verdicts().stream())
                        .toList(),
                Stream.concat(changes.rebuilt().stream(), more.rebuilt().stream())
                        .toList());
    }

    private Changes judge(Promotion promotion) {
        String delivery = promotion.batch().feed().delivery();
        return delivery == null
                ? services.silver.promoteToSilver(promotion)
                : new Delivering(services, delivery).promoteWith(promotion);
    }
}
