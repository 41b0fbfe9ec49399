package dev.assay.registry.state;

import dev.assay.contracts.model.ForeignKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
}
