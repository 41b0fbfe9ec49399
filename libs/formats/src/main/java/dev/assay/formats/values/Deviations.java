package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.core.ColumnNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Gathers where a batch differs from its contract although its rows are read: nested fields, and {@link Spellings}. */
public final class Deviations {
    private static final int MOST_FIELDS = 50;

    private final boolean personal;
    private final SortedSet<String> newFields = new TreeSet<>();
    private final Map<String, Spellings> spellings = new TreeMap<>();
    private final Map<String, Respelt> respelt = new TreeMap<>();

    /** @param example as the batch has it; empty where it may be personal */
    public record Respelt(String path, long cells, String example, String listed) {}

    /** @param personal whether nothing of the cells may be shown, and so no name of a field either */
    public Deviations(boolean personal) {
        this.personal = personal;
    }

    /** @param text as {@code sourceValues} and {@code nullValues} leave it */
    public synchronized void add(Column column, String text, long cells) {
        if (column.parts().isEmpty()) {
            addText(column, column.name(), text, cells);
        } else {
            JsonValue.parse(JsonValue.WITH_NAN, text).ifPresent(json -> add(column, column.name(), json, cells));
        }
    }

    /** The {@link Paths} of the fields that the contract does not name. */
    public synchronized List<String> newFields() {
        return List.copyOf(newFields);
    }

    public synchronized List<Respelt> respelt() {
        return List.copyOf(respelt.values());
    }

    private void add(Column part, String path, JsonValue json, long cells) {
        if (part.type() instanceof ColumnType.Struct struct && json instanceof JsonValue.Members members) {
            Set<String> known = struct.fields().stream()
                    .flatMap(Column::inputNames)
                    .map(ColumnNames::matchKey)
                    .collect(Collectors.toSet());
            members.byName().keySet().stream()
                    .filter(name -> !known.contains(ColumnNames.matchKey(name)))
                    .forEach(name -> addField(path + "." + (personal ? "*" : name)));
            struct.fields()
                    .forEach(field -> add(field, Paths.field(path, field), NestedReader.member(members, field), cells));
        } else if (part.type() instanceof ColumnType.ListOf list && json instanceof JsonValue.Items items) {
            items.items().forEach(item -> add(list.item(), Paths.item(path), item, cells));
        } else if (part.type() instanceof ColumnType.MapOf map && json instanceof JsonValue.Members members) {
            members.byName().forEach((key, value) -> {
                addText(map.key(), Paths.key(path), key, cells);
                add(map.value(), Paths.value(path), value, cells);
            });
        } else if (json instanceof JsonValue.Atom atom) {
            addText(part, path, part.input().mapped(atom.text()), cells);
        }
    }

    private void addField(String path) {
        newFields.add(path);
        if (newFields.size() > MOST_FIELDS) {
            newFields.remove(newFields.last());
        }
    }

    private void addText(Column part, String path, String text, long cells) {
        if (part.constraints().allowedValues().isEmpty()) {
            return;
        }
        spellings
                .computeIfAbsent(path, key -> Spellings.of(part))
                .respelt(text)
                .ifPresent(listed -> respelt.merge(
                        path, new Respelt(path, cells, personal ? "" : text, personal ? "" : listed), (one, other) -> {
                            Respelt first = one.example.compareTo(other.example) <= 0 ? one : other;
                            return new Respelt(path, one.cells + other.cells, first.example, first.listed);
                        }));
    }
}
