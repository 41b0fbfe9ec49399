package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.OdcsColumns.Declared;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one entry of {@code schema}. */
final class OdcsDataset {
    private OdcsDataset() {}

    static Dataset read(Section object, String name, boolean ofAModel, Enforcement enforcement) {
        OdcsKeys.DATASET.check(object);
        References references = new References(enforcement);
        List<Declared> declared = new OdcsColumns(ofAModel, enforcement, references).of(object, "");
        List<String> key = key(declared);
        List<Column> columns =
                declared.stream().map(each -> each.column().inKey(key)).toList();
        references.ofDataset(object, columns);
        Section section = CustomProperties.settings(object, Setting.Level.DATASET, enforcement);
        DatasetSettings settings = new DatasetSettings(section, columns);
        Dataset dataset = new Dataset(
                name,
                columns,
                key,
                settings.load(key),
                settings.read(),
                settings.table(key, partitioned(declared)),
                references.foreignKeys(columns, ofAModel),
                QualityRules.read(object).stream()
                        .map(rule -> rule.report(name, enforcement))
                        .toList(),
                OdcsContract.wording(object, Optional.empty()));
        PrivacyChecks.check(dataset, declared);
        declared.forEach(each -> checkKey(each, dataset));
        return dataset;
    }

    private static List<String> key(List<Declared> declared) {
        List<String> primary = marked(declared, "primaryKey", "primaryKeyPosition")
                .map(each -> each.column().name())
                .toList();
        if (!primary.isEmpty()) {
            return primary;
        }
        List<String> candidates = declared.stream()
                .map(Declared::column)
                .filter(column -> column.required() && column.unique())
                .map(Column::name)
                .toList();
        return candidates.size() == 1 ? candidates : List.of();
    }

    private static List<PartitionTerms.Flagged> partitioned(List<Declared> declared) {
        return marked(declared, "partitioned", "partitionKeyPosition")
                .map(each -> new PartitionTerms.Flagged(
                        each.column().name(), each.property().line("partitioned")))
                .toList();
    }

    /** The columns with a flag, by their positions, and then in the order of the file. */
    private static Stream<Declared> marked(List<Declared> declared, String flag, String position) {
        return declared.stream()
                .filter(each -> each.property().isOn(flag))
                .sorted(Comparator.comparing(each -> each.property()
                        .whole(position, -1)
                        .filter(place -> place >= 0)
                        .orElse(Integer.MAX_VALUE)));
    }

    private static void checkKey(Declared declared, Dataset dataset) {
        Column column = declared.column();
        Section property = declared.property();
        boolean inKey = dataset.key().contains(column.name());
        if (inKey && !(column.type() instanceof ColumnType.Scalar || column.type() instanceof ColumnType.Decimal)) {
            property.error(
                    "primaryKey", column.name() + " has parts, so it cannot be in the key. Choose plain columns.");
        }
        if (!inKey && property.whole("primaryKeyPosition", -1).orElse(-1) > 0) {
            property.warn("primaryKeyPosition", column.name() + " is not in the key without `primaryKey: true`.");
        }
    }
}
