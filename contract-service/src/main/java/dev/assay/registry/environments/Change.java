package dev.assay.registry.environments;

import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.core.TableName;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an edit of the registry means for the tables.
 *
 * @param datasets the silver tables whose rows or columns it may change
 * @param children the silver tables that refer to those, and so may gain or lose rows, parents first
 * @param models those that it adds or defines otherwise
 * @param builds those and all that are downstream of the change, but for views, each after those that it reads
 */
public record Change(
        List<TableName> datasets, List<TableName> children, List<TableName> models, List<StoredModel> builds) {
    public static Change between(Registry before, Registry after) {
        List<TableName> datasets = datasetsBetween(before, after);
        return new Change(datasets, List.of(), ModelDefinitions.changedBetween(before, after), List.of())
                .reaching(childrenOf(datasets, after), after);
    }

    /** The same, if only these of its children gain or lose rows. */
    Change reaching(List<TableName> moved, Registry after) {
        List<StoredModel> reached = after.graph()
                .downstreamOf(Stream.concat(tables().stream(), moved.stream()).toList());
        return new Change(
                datasets,
                moved,
                models,
                reached.stream().filter(model -> !after.isView(model)).toList());
    }

    public static List<TableName> childrenOf(List<TableName> datasets, Registry registry) {
        Families families = new Families(registry);
        return datasets.stream()
                .flatMap(table -> families.silverBelow(table.stem()))
                .distinct()
                .sorted(Comparator.comparing(
                        child -> -families.descendantsOf(child.stem()).size()))
                .toList();
    }

    public static List<TableName> datasetsBetween(Registry before, Registry after) {
        return after.majors().stream()
                .filter(major ->
                        !before.major(major.id()).map(before::contractOf).equals(Optional.of(after.contractOf(major))))
                .filter(major -> !before.major(major.id())
                        .map(old -> CanonicalForm.CURRENT.fingerprint(before.datasetOf(old)))
                        .equals(Optional.of(CanonicalForm.CURRENT.fingerprint(after.datasetOf(major)))))
                .map(major -> major.id().silver())
                .toList();
    }

    public List<TableName> tables() {
        return Stream.concat(datasets.stream(), models.stream()).toList();
    }

    /** Whether it changes what is personal or masked in a dataset. */
    public boolean hides(Registry before, Registry after) {
        return after.majors().stream()
                .filter(major -> datasets.contains(major.id().silver())
                        && after.datasetOf(major).isPersonal())
                .anyMatch(major -> before.majorsOf(formerName(major.id().dataset(), after)).stream()
                        .anyMatch(old -> !CanonicalForm.privacyFingerprint(before.datasetOf(old))
                                .equals(CanonicalForm.privacyFingerprint(after.datasetOf(major)))));
    }

    private static String formerName(String dataset, Registry after) {
        TableName bronze = TableName.bronze(dataset);
        return after.renames().moving().getOrDefault(bronze, bronze).name();
    }
}
