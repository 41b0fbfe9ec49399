package dev.assay.registry.planning;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.registry.state.Registry;
import java.util.List;
import java.util.regex.Pattern;

/** Datasets and the models in silver/ share one layer, and must not share a table. */
final class SilverNames {
    private SilverNames() {}

    /** A dataset that was removed counts until it is purged, since its tables are still there. */
    static List<Finding> clashes(Registry registry) {
        List<String> datasets = registry.contracts().stream()
                .filter(stored -> !ContractReader.isOfAModel(stored.stored().file()))
                .flatMap(stored -> stored.contract().datasets().stream())
                .map(Dataset::name)
                .distinct()
                .toList();
        return registry.models().stream()
                .filter(model -> model.table().layer() == Layer.SILVER)
                .flatMap(model -> datasets.stream()
                        .filter(dataset -> model.table()
                                .name()
                                .matches(Pattern.quote(dataset) + "((_history)?(_v[0-9]+)?|_v[0-9]+_deletes)"))
                        .map(dataset -> Finding.error(
                                model.file(),
                                0,
                                model.table() + " is a name that the dataset " + dataset
                                        + " has for its tables. Rename the one or the other.")))
                .toList();
    }
}
