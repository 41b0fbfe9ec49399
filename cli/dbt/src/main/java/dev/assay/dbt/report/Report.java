package dev.assay.dbt.report;

import dev.assay.core.Labelled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of each thing in a dbt project. */
public record Report(String project, String adapter, List<Count> counts, List<Item> items, List<Note> notes) {
    public static final String FILE = "IMPORT.md";

    public enum Resource implements Labelled {
        MODEL,
        SNAPSHOT,
        SEED,
        SOURCE,
        TEST,
        UNIT_TEST,
        EXPOSURE
    }

    /** @param became its table, or what it is on a table; null if it was not converted */
    public record Item(
            Resource resource,
            String name,
            String file,
            @Nullable String became) {}

    public record Count(Resource resource, long converted, long of) {}

    public static final class Builder {
        private final List<Item> items = new ArrayList<>();
        private final List<Note> notes = new ArrayList<>();

        public void converted(Resource resource, String name, String file, String became) {
            items.add(new Item(resource, name, file, became));
        }

        public void notConverted(Note.Kind kind, Resource resource, String name, String file, String why) {
            items.add(new Item(resource, name, file, null));
            note(kind, file, resource.label().replace('_', ' ') + " " + name + ": " + why);
        }

        public void note(Note.Kind kind, String file, String text) {
            notes.add(new Note(kind, file, text));
        }

        public Report build(String project, String adapter) {
            return new Report(
                    project,
                    adapter,
                    Stream.of(Resource.values())
                            .map(this::count)
                            .filter(count -> count.of() > 0)
                            .toList(),
                    items.stream()
                            .sorted(Comparator.comparing(Item::resource).thenComparing(Item::file))
                            .toList(),
                    notes.stream()
                            .distinct()
                            .sorted(Comparator.comparing(Note::kind).thenComparing(Note::file))
                            .toList());
        }

        private Count count(Resource resource) {
            List<Item> all =
                    items.stream().filter(item -> item.resource() == resource).toList();
            return new Count(
                    resource, all.stream().filter(item -> item.became() != null).count(), all.size());
        }
    }
}
