package dev.assay.registry.state;

import dev.assay.sealing.Sealing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is personal in a dataset, as its bronze is sealed: also by a mark that it once had, or that its parent has. */
public record DatasetMarks(Registry registry) {

    /** Empty if nothing is. */
    public Optional<Sealing> of(String dataset) {
        return of(dataset, List.of()).filter(Sealing::personal);
    }

    /** @param children the way here, since keys may form a cycle */
    private Optional<Sealing> of(String dataset, List<String> children) {
        List<Major> majors = children.contains(dataset) ? List.of() : registry.majorsOf(dataset);
        return majors.stream()
                .findFirst()
                .map(first -> Sealing.of(
                        majors.stream().map(registry::datasetOf).toList(),
                        registry.versionsOf(first.contractId()).stream()
                                .flatMap(version -> version.contract().dataset(dataset).stream())
                                .toList(),
                        parent -> of(
                                parent,
                                Stream.concat(children.stream(), Stream.of(dataset))
                                        .toList())));
    }
}
