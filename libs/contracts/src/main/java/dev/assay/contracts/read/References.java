package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ForeignKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects one dataset's foreign keys, from its own {@code relationships} and its columns'. */
final class References {
    private final Map<ForeignKey, Integer> lines = new HashMap<>();
    private final Enforcement enforcement;

    References(Enforcement enforcement) {
        this.enforcement = enforcement;
    }

    /** {@code dataset.column}, with the dataset under the name that Assay gives it. */
    static String target(String written) {
        if (written.contains("#")) {
            return written;
        }
        String dotted = written.replaceFirst("^/?schema/", "").replace("/properties/", ".");
        int dot = dotted.indexOf('.');
        return dot < 0 ? dotted : Names.tableName(dotted.substring(0, dot)) + dotted.substring(dot);
    }

    void ofColumn(Section property, String path) {
        for (Section relationship : property.sections("relationships")) {
            List<String> targets = targets(relationship);
            if (targets.isEmpty()) {
                relationship.error("to", "A relationship needs a target, as in `to: customers.id`.");
            }
            targets.forEach(target -> add(new ForeignKey(List.of(path), List.of(target)), relationship));
        }
    }

    void ofDataset(Section object, List<Column> columns) {
        for (Section relationship : object.sections("relationships")) {
            List<String> targets = targets(relationship);
            List<String> sources = relationship.texts("from").stream()
                    .map(written -> source(written, object, columns, relationship))
                    .toList();
            if (sources.isEmpty() || sources.size() != targets.size()) {
                relationship.error(
                        "from", "A relationship needs as many columns in `from` as in `to`, and at least one.");
            }
            add(new ForeignKey(sources, targets), relationship);
        }
    }

    List<ForeignKey> foreignKeys(List<Column> columns, boolean ofAModel) {
        lines.forEach((key, line) -> {
            if (ofAModel ? key.parentOfModel(columns).isEmpty() : !key.isEnforcedOn(columns)) {
                enforcement.declared(Enforcement.Gap.FOREIGN_KEY, line, "foreign key from " + key);
            }
        });
        return lines.keySet().stream()
                .sorted(Comparator.comparing(ForeignKey::toString))
                .toList();
    }

    /** The long form of a reference names a property by its id. */
    private static String source(String written, Section object, List<Column> columns, Section relationship) {
        String dotted = target(written);
        String path = dotted.substring(dotted.indexOf('.') + 1);
        String name = object.sections("properties").stream()
                .filter(property -> property.text("id").filter(path::equals).isPresent())
                .flatMap(property -> property.trimmed("name").stream())
                .findFirst()
                .orElse(path);
        return Names.column(name, columns, relationship, "from")
                .map(Column::name)
                .orElse(name);
    }

    private static List<String> targets(Section relationship) {
        OdcsKeys.RELATIONSHIP.check(relationship).word("type", List.of("foreignKey"));
        List<String> targets =
                relationship.texts("to").stream().map(References::target).toList();
        targets.stream()
                .filter(target -> !target.contains("."))
                .forEach(target -> relationship.error(
                        "to", "A reference names a dataset and a column, as in customers.id, not \"" + target + "\"."));
        return targets;
    }

    private void add(ForeignKey key, Section relationship) {
        lines.putIfAbsent(key, relationship.line("to"));
    }
}
