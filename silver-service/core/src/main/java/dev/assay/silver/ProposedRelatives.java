package dev.assay.silver;

import dev.assay.core.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The datasets as they would be once these versions are in force. */
record ProposedRelatives(Relatives registered, List<LiveMajor> proposed) implements Relatives {

    @Override
    public List<LiveMajor> liveMajorsOf(String dataset) {
        List<LiveMajor> own = proposed.stream()
                .filter(major -> major.dataset().name().equals(dataset))
                .toList();
        return Stream.concat(
                        own.stream(),
                        registered.liveMajorsOf(dataset).stream()
                                .filter(old -> own.stream()
                                        .noneMatch(major -> major.silver().equals(old.silver()))))
                .sorted(Comparator.comparing(LiveMajor::version))
                .toList();
    }

    @Override
    public List<String> descendantsOf(String dataset) {
        return registered.liveMajorsOf(dataset).isEmpty() ? List.of() : registered.descendantsOf(dataset);
    }

    @Override
    public TableName resolve(TableName name) {
        return registered.resolve(name);
    }
}
