package dev.assay.dbt.manifest;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the import reads of dbt's manifest.json. Each map is by dbt's unique ids. An absent text, list or map is empty. */
public record Manifest(
        @Nullable Metadata metadata,
        Map<String, DbtNode> nodes,
        Map<String, DbtNode> sources,
        Map<String, DbtNode> macros,
        Map<String, DbtNode> exposures,
        Map<String, UnitTest> unitTests,
        Map<String, DbtNode> metrics,
        Map<String, DbtNode> semanticModels,
        Map<String, DbtNode> savedQueries,
        Map<String, DbtNode> functions,
        Map<String, List<DbtNode>> disabled) {
    public record Metadata(String dbtSchemaVersion, String projectName, String adapterType, String invocationId) {}

    /** In the order of their ids, which does not depend on how dbt happened to parse them. */
    public List<DbtNode> all(String... resourceTypes) {
        return Stream.concat(nodes.values().stream(), sources.values().stream())
                .filter(node -> List.of(resourceTypes).contains(node.resourceType()) && !isOff(node))
                .sorted(DbtNode.BY_ID)
                .toList();
    }

    Manifest with(Map<String, DbtNode> allSources) {
        return new Manifest(
                metadata,
                nodes,
                allSources,
                macros,
                exposures,
                unitTests,
                metrics,
                semanticModels,
                savedQueries,
                functions,
                disabled);
    }

    /** A test of a disabled model is still among the nodes. */
    public Stream<DbtNode> switchedOff() {
        return Stream.concat(
                disabled.values().stream().flatMap(List::stream),
                nodes.values().stream().filter(Manifest::isOff));
    }

    private static boolean isOff(DbtNode node) {
        return Boolean.FALSE.equals(node.settings().enabled());
    }

    /** Those that it calls, however indirectly. */
    public Set<String> macroIdsOf(DbtNode node) {
        Set<String> found = new LinkedHashSet<>();
        Deque<String> open = new ArrayDeque<>(node.calledMacros());
        while (!open.isEmpty()) {
            String id = open.pop();
            if (found.add(id) && macros.containsKey(id)) {
                open.addAll(macros.get(id).calledMacros());
            }
        }
        return found;
    }
}
