package dev.assay.contracts.model;

import dev.assay.core.ColumnNames;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * @param columns dotted paths within the dataset
 * @param targets for each column, {@code dataset.column}; as written if it is in another file
 */
public record ForeignKey(List<String> columns, List<String> targets) {
    @Override
    public String toString() {
        return String.join(", ", columns) + " to " + String.join(", ", targets);
    }

    /** Whether it leads from whole columns to whole columns of one dataset. */
    public boolean isEnforcedOn(List<Column> own) {
        return own.stream().map(Column::name).toList().containsAll(columns)
                && !targets.isEmpty()
                && targets.stream().allMatch(target -> target.matches(Pattern.quote(parent()) + "\\.[^.#]+"))
                && TableName.isValidName(parent());
    }

    /** The same for a model, whose parent may have a layer: {@code customers} or {@code gold.customers}. */
    public Optional<String> parentOfModel(List<Column> own) {
        List<String> parents = targets.stream()
                .map(target -> target.substring(0, Math.max(target.lastIndexOf('.'), 0))
                        .toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        return parents.stream()
                .filter(parent -> parents.size() == 1
                        && own.stream().map(Column::name).toList().containsAll(columns)
                        && (TableName.isValidName(parent)
                                || TableName.find(parent).isPresent()))
                .findFirst();
    }

    /** The targets without their table. */
    public List<String> targetColumns() {
        return targets.stream()
                .map(target -> target.substring(target.lastIndexOf('.') + 1))
                .toList();
    }

    /** The dataset that it refers to. */
    public String parent() {
        return targets.get(0).replaceFirst("(?s)\\..*", "");
    }

    /** The targets as the parent spells them; empty if it lacks one. */
    public Optional<List<String>> targetsIn(Dataset parent) {
        List<String> found = targets.stream()
                .map(target -> ColumnNames.matchKey(target.substring(target.indexOf('.') + 1)))
                .flatMap(key -> parent.columns().stream()
                        .map(Column::name)
                        .filter(name -> ColumnNames.matchKey(name).equals(key)))
                .toList();
        return found.size() == targets.size() ? Optional.of(found) : Optional.empty();
    }
}
