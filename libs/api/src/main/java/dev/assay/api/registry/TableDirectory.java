package dev.assay.api.registry;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says which table a name stands for. */
public record TableDirectory(List<TableEntry> entries) {
    public Optional<TableEntry> find(TableName name) {
        return entries.stream()
                .filter(entry -> entry.table().equals(name) || name.equals(entry.alias()))
                .findFirst();
    }

    /** A retired table is refused: it is no longer fed, and its rows would pass for current ones. */
    public TableEntry resolve(TableName name) {
        TableEntry entry = find(name)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        renamed(name)
                                .orElseGet(() -> "There is no table " + name + "."
                                        + Suggestions.didYouMean(name.toString(), names())
                                        + " `assay describe` lists the tables.")));
        if (entry.state() == TableEntry.State.RETIRED) {
            throw new AssayException(
                    ErrorCode.UNKNOWN_TABLE,
                    name + " is retired and no longer fed. `assay contract list` shows the live majors.");
        }
        return entry;
    }

    /** Says what the table is called now, if it was renamed and no other has taken its name. */
    public Optional<String> renamed(TableName name) {
        return entries.stream()
                .filter(entry -> entry.wasCalled(name) && find(name).isEmpty())
                .map(entry -> name.major().isEmpty() && entry.alias() != null ? entry.alias() : entry.table())
                .min(Comparator.comparing(now -> now.major().isPresent()))
                .map(now -> name + " was renamed to " + now + ". Use that name.");
    }

    private List<String> names() {
        return entries.stream()
                .flatMap(entry -> Stream.concat(Stream.of(entry.table()), Stream.ofNullable(entry.alias())))
                .map(TableName::toString)
                .toList();
    }
}
