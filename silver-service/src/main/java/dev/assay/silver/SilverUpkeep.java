package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.AssayException;
import dev.assay.kit.lake.Retention;
import dev.assay.lakehouse.silver.LiveMajor;
import dev.assay.lakehouse.silver.Order;
import dev.assay.lakehouse.silver.SilverTables;
import dev.assay.workflows.api.UpkeepActivities;
import dev.assay.workflows.api.UpkeepActivities.Swept;
import java.util.ArrayList;
import java.util.List;

/** @param silver the one that promotes, so that the two take turns at a table */
record SilverUpkeep(SilverTables silver, RegisteredRelatives datasets, Retention retention)
        implements UpkeepActivities.OfSilver {

    @Override
    public Swept tidySilver(UpkeepActivities.Expiry expiry) {
        Order order = PromotionActivities.order(expiry.accept());
        List<Rebuilt> rebuilt = new ArrayList<>();
        List<Tidied> tidied = new ArrayList<>();
        for (LiveMajor major : datasets.everyMajorOf(expiry.dataset())) {
            try {
                if (expiry.throughBatch() > 0 && !expiry.dryRun()) {
                    silver.expire(major, expiry.throughBatch(), order).ifPresent(rebuilt::add);
                }
                tidied.addAll(silver.tidy(major, retention::versionsBefore, expiry.dryRun(), order));
            } catch (AssayException e) {
                tidied.add(Tidied.failed(major.silver(), e));
            }
        }
        return new Swept(rebuilt, tidied);
    }

    @Override
    public Swept eraseFromSilver(ReworkRequest request) {
        Order order = PromotionActivities.order(request.accept());
        List<Rebuilt> rebuilt = new ArrayList<>();
        List<Tidied> tidied = new ArrayList<>();
        for (LiveMajor major : datasets.everyMajorOf(request.dataset())) {
            try {
                rebuilt.add(silver.erase(major, order, tidied::add));
            } catch (AssayException e) {
                tidied.add(Tidied.failed(major.silver(), e));
            }
        }
        return new Swept(rebuilt, tidied);
    }
}
