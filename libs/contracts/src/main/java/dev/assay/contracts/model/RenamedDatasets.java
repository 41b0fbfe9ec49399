package dev.assay.contracts.model;

import dev.assay.core.ColumnNames;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a contract as if it had been written with today's names.
 *
 * @param names today's, by those in its text
 */
public record RenamedDatasets(Map<String, String> names) {
    /** Those of the old version's datasets that the next one has under another name. */
    public static RenamedDatasets between(Contract old, Contract next) {
        Map<String, String> names = new TreeMap<>();
        for (Dataset dataset : next.datasets()) {
            Stream.ofNullable(dataset.table().renamedFrom())
                    // A model's contract may name its table without the layer and _vN.
                    .map(name -> name.substring(name.indexOf('.') + 1))
                    .flatMap(name -> Stream.of(name, TableName.bronze(name).stem()))
                    .filter(name -> old.dataset(name).isPresent()
                            && next.dataset(name).isEmpty()
                            && old.dataset(dataset.name()).isEmpty())
                    .findFirst()
                    .ifPresent(name -> names.putIfAbsent(name, dataset.name()));
        }
        return new RenamedDatasets(names);
    }

    /** {@code renamedFrom} is an instruction to one apply, so a version is the same with it and without. */
    public static boolean sameVersion(Contract one, Contract other) {
        return withoutRenames(one).equals(withoutRenames(other));
    }

    /** In its datasets, their foreign keys and its promises. */
    public Contract in(Contract contract) {
        return with(
                contract,
                dataset -> with(
                        dataset,
                        names.getOrDefault(dataset.name(), dataset.name()),
                        dataset.table(),
                        dataset.foreignKeys().stream()
                                .map(key -> new ForeignKey(
                                        key.columns(),
                                        key.targets().stream().map(this::inPath).toList()))
                                .toList()),
                contract.serviceLevels().stream()
                        .map(level -> in(level, contract))
                        .toList());
    }

    private ServiceLevel in(ServiceLevel level, Contract contract) {
        String elements = level.element();
        return elements == null
                ? level
                : new ServiceLevel(
                        level.property(),
                        Pattern.compile("[^,\\s]+")
                                .matcher(elements)
                                .replaceAll(found -> Matcher.quoteReplacement(
                                        isColumn(found.group(), contract) ? found.group() : inPath(found.group()))),
                        level.value());
    }

    private static boolean isColumn(String element, Contract contract) {
        return contract.datasets().stream()
                .anyMatch(dataset -> dataset.column(element).isPresent());
    }

    /** @param path {@code dataset} or {@code dataset.column} */
    private String inPath(String path) {
        String dataset = path.split("\\.", 2)[0];
        return names.entrySet().stream()
                .filter(name -> ColumnNames.matchKey(name.getKey()).equals(ColumnNames.matchKey(dataset)))
                .findFirst()
                .map(name -> name.getValue() + path.substring(dataset.length()))
                .orElse(path);
    }

    private static Contract withoutRenames(Contract contract) {
        return with(
                contract,
                dataset -> with(dataset, dataset.name(), dataset.table().withoutRename(), dataset.foreignKeys()),
                contract.serviceLevels());
    }

    private static Dataset with(Dataset old, String name, TableSettings table, List<ForeignKey> keys) {
        return new Dataset(
                name, old.columns(), old.key(), old.load(), old.read(), table, keys, old.rules(), old.wording());
    }

    private static Contract with(Contract old, UnaryOperator<Dataset> datasets, List<ServiceLevel> levels) {
        return new Contract(
                old.id(),
                old.version(),
                old.domain(),
                old.datasets().stream().map(datasets).toList(),
                old.status(),
                old.owner(),
                old.noticePeriod(),
                old.consumerReview(),
                levels,
                old.wording(),
                old.terms());
    }
}
