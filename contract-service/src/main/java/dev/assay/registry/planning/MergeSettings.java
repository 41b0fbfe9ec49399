package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.Privacy;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Finding;
import dev.assay.core.Suggestions;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DeleteWhen;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks what a contract's reader cannot: that {@code deleteWhen} would run, and that each foreign key has a parent. */
record MergeSettings(Registry registry, EngineSettings engine) {
    List<Finding> check(Project.File file, Dataset dataset) {
        List<Finding> findings = new ArrayList<>();
        try {
            DeleteWhen.verify(engine, dataset);
        } catch (AssayException e) {
            findings.add(Finding.error(file.path(), TextLines.firstWith(file.content(), "deleteWhen"), e.usersFault()));
        }
        if (dataset.table().materialized() != TableSettings.Materialized.TABLE) {
            findings.add(new Finding(
                    Finding.Severity.NOT_ENFORCED,
                    file.path(),
                    TextLines.firstWith(file.content(), "materialized"),
                    "materialized is a setting of a model's own contract, and has no effect on a dataset."));
        }
        for (ForeignKey key : dataset.enforcedKeys()) {
            objection(dataset, key)
                    .ifPresent(why -> findings.add(Finding.error(
                            file.path(),
                            TextLines.firstWith(file.content(), key.targets().get(0)),
                            "The foreign key from " + key + " would keep every row waiting: " + why)));
        }
        return findings;
    }

    private Optional<String> objection(Dataset child, ForeignKey key) {
        List<Major> majors =
                registry.majorsOf(key.parent()).stream().filter(Major::isFed).toList();
        if (majors.isEmpty()) {
            return registry.renamedDataset(key.parent())
                    .or(() -> Optional.of("there is no dataset " + key.parent() + "."
                            + Suggestions.didYouMean(key.parent(), registry.datasetNames())
                            + " Apply its contract first."));
        }
        for (Major major : majors) {
            Dataset parent = registry.datasetOf(major);
            if (key.targetsIn(parent)
                    .filter(targets -> !masks(parent, targets).equals(masks(child, key.columns())))
                    .isPresent()) {
                return Optional.of("its two ends have different masks. Give both the mask `hash`, or neither.");
            }
        }
        return majors.stream()
                        .anyMatch(major ->
                                key.targetsIn(registry.datasetOf(major)).isPresent())
                ? Optional.empty()
                : Optional.of(
                        key.parent() + " has no such column. `assay describe silver." + key.parent() + "` lists them.");
    }

    private static List<Privacy.Mask> masks(Dataset dataset, List<String> columns) {
        return columns.stream()
                .flatMap(name -> dataset.column(name).stream())
                .map(column -> column.privacy().mask())
                .toList();
    }
}
