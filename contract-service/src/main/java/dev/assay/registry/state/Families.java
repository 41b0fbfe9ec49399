package dev.assay.registry.state;

import dev.assay.contracts.model.ForeignKey;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which datasets refer to which by foreign keys, in their live majors. */
public record Families(Registry registry) {
    public List<String> childrenOf(String dataset) {
        return registry.majors().stream()
                .filter(major -> major.isFed()
                        && registry.datasetOf(major).enforcedKeys().stream()
                                .map(ForeignKey::parent)
                                .anyMatch(dataset::equals))
                .map(major -> major.id().dataset())
                .distinct()
                .sorted()
                .toList();
    }

    /** Each after its parents, as far as cycles allow. The dataset is among them only if it is in a cycle. */
    public List<String> descendantsOf(String dataset) {
        List<String> ordered = new ArrayList<>();
        visit(dataset, new HashSet<>(), ordered);
        return ordered;
    }

    private void visit(String parent, Set<String> seen, List<String> ordered) {
        for (String child : childrenOf(parent)) {
            if (seen.add(child)) {
                visit(child, seen, ordered);
                ordered.add(0, child);
            }
        }
    }

    /** The silver tables of its descendants that are fed. */
    public Stream<TableName> silverBelow(String dataset) {
        return descendantsOf(dataset).stream()
                .flatMap(child -> registry.majorsOf(child).stream())
                .filter(Major::isFed)
                .map(major -> major.id().silver());
    }
}
