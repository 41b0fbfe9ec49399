package dev.assay.registry.environments;

import dev.assay.api.registry.Plan;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.SourceFormat;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Production's definitions that a change rests on: those that its project names, and those of the tables above and below
 * what it changes.
 *
 * @param hashes by a subject such as {@code model gold.revenue}; one that production lacks has the hash of nothing
 */
public record Basis(Map<String, String> hashes) {
    private static final String MODEL = "model ";
    private static final String CONTRACT = "contract ";
    private static final String SOURCE = "source ";
    private static final String CONSUMER = "consumer ";

    public static Basis of(Registry before, Registry after, Plan plan) {
        Set<String> subjects = new TreeSet<>();
        plan.models().forEach(step -> subjects.add(MODEL + step.name()));
        plan.contracts().forEach(step -> subjects.add(CONTRACT + step.id()));
        plan.sources().forEach(step -> subjects.add(SOURCE + step.name()));
        plan.consumers().forEach(step -> subjects.add(CONSUMER + step.name()));
        Graph graph = after.graph();
        Change change = Change.between(before, after);
        Set<TableName> tables = new HashSet<>();
        Deque<TableName> open = new ArrayDeque<>(change.tables());
        open.addAll(change.children());
        change.builds().forEach(model -> open.add(model.table()));
        while (!open.isEmpty()) {
            TableName table = open.pop();
            if (tables.add(table)) {
                after.model(table)
                        .ifPresentOrElse(
                                model -> {
                                    subjects.add(MODEL + table);
                                    open.addAll(graph.resolve(model.dependencies()));
                                },
                                () -> after.majorsOf(table.dataset())
                                        .forEach(major -> subjects.add(CONTRACT + major.contractId())));
            }
        }
        return new Basis(
                subjects.stream().collect(Collectors.toMap(subject -> subject, subject -> hashOf(subject, before))));
    }

    /** The subjects that production defines otherwise now. */
    public List<String> movedIn(Registry now) {
        return hashes.entrySet().stream()
                .filter(entry -> !entry.getValue().equals(hashOf(entry.getKey(), now)))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    public List<String> contractsMovedIn(Registry now) {
        return movedIn(now).stream()
                .filter(subject -> subject.startsWith(CONTRACT))
                .toList();
    }

    /** Those that have moved, and those that have come to matter since: a new model downstream, say. */
    public List<String> movedIn(Registry now, Basis later) {
        return Stream.concat(
                        movedIn(now).stream(),
                        later.hashes.keySet().stream().filter(subject -> !hashes.containsKey(subject)))
                .sorted()
                .toList();
    }

    private static String hashOf(String subject, Registry registry) {
        String name = subject.substring(subject.indexOf(' ') + 1);
        Stream<String> parts;
        if (subject.startsWith(MODEL)) {
            parts = registry.model(TableName.parse(name)).stream()
                    .flatMap(model -> Stream.of(
                                    Stream.of(model.sql()),
                                    registry.contractOf(model).stream()
                                            .map(own -> own.stored().source()),
                                    model.overlay().terms())
                            .flatMap(Function.identity()));
        } else if (subject.startsWith(CONTRACT)) {
            parts = Stream.concat(
                    registry.versionsOf(name).stream()
                            .map(version -> version.stored().source()),
                    registry.majorsOfContract(name).stream()
                            .map(major -> major.id() + " " + major.version() + " " + major.isFed())
                            .sorted());
        } else if (subject.startsWith(SOURCE)) {
            parts = registry.source(name).stream().map(SourceFormat.SOURCE::write);
        } else {
            parts = registry.consumer(name).stream()
                    .flatMap(consumer -> Stream.concat(
                            consumer.reads().stream().map(TableName::toString), consumer.targets().stream()));
        }
        return Sha256.of(parts.collect(Collectors.joining("\0")));
    }
}
