package dev.assay.contracts.read;

import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.Setting;
import dev.assay.core.ColumnNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a valid contract declares the parts of one dataset, for faults that only show beside other files. */
public final class ContractLines {
    private final Section dataset;

    private ContractLines(Section dataset) {
        this.dataset = dataset;
    }

    /** The text may have the dataset under a name that it has left; then the lines are those of its first one. */
    public static ContractLines of(String text, String dataset) {
        List<Section> all = ContractReader.stored(text, new Findings("")).stream()
                .flatMap(root -> root.sections("schema").stream())
                .toList();
        return new ContractLines(all.stream()
                .filter(object ->
                        Names.tableName(object.trimmed("name").orElse("")).equals(dataset))
                .findFirst()
                .orElseGet(() -> all.get(0)));
    }

    public int ofDataset() {
        return dataset.line();
    }

    public int ofColumn(String name) {
        return dataset.sections("properties").stream()
                .filter(property ->
                        ColumnNames.trim(property.text("name").orElse("")).equals(name))
                .findFirst()
                .orElse(dataset)
                .line();
    }

    /** Whether the setting is written there, be it with its default value. */
    public boolean sets(String key) {
        return dataset.with(CustomProperties.entries(dataset)).has(key);
    }

    public int ofSetting(Setting setting) {
        return dataset.with(CustomProperties.entries(dataset)).line(setting.key());
    }

    /** @param column the top-level column that the rule is in; empty for a rule of the dataset */
    public int ofRule(Optional<String> column, QualityRule rule) {
        Stream<Section> owners = column.map(name ->
                        dataset.sections("properties").stream().filter(property -> property.line() == ofColumn(name)))
                .orElse(Stream.of(dataset));
        return owners.flatMap(owner -> QualityRules.read(owner).stream())
                .filter(declared -> declared.rule().equals(rule))
                .map(QualityRules.Declared::line)
                .findFirst()
                .orElseGet(() -> column.map(this::ofColumn).orElse(ofDataset()));
    }
}
