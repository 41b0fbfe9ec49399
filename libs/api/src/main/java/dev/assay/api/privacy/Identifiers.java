package dev.assay.api.privacy;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one person is known by. It is kept, sealed, until their erasure is complete, and never enters a workflow.
 *
 * @param salt makes their pseudonyms
 * @param ids as each dataset spells or hashes the id
 * @param columns the names of the columns that hold such ids
 * @param identifying values that point to this person wherever they stand, such as an e-mail address
 * @param personal their other values that nobody else has, such as a name
 */
public record Identifiers(
        String kind,
        String salt,
        List<String> ids,
        List<String> columns,
        List<String> identifying,
        List<String> personal) {

    public Identifiers plus(Identifiers more) {
        return new Identifiers(
                kind,
                salt,
                union(ids, more.ids),
                union(columns, more.columns),
                union(identifying, more.identifying),
                union(personal, more.personal));
    }

    /** Without the values that other people have too. */
    public Identifiers less(Collection<String> shared) {
        return new Identifiers(
                kind,
                salt,
                ids,
                columns,
                identifying.stream().filter(value -> !shared.contains(value)).toList(),
                personal.stream().filter(value -> !shared.contains(value)).toList());
    }

    /** The identifying ones and the others. */
    public List<String> values() {
        return union(identifying, personal);
    }

    /** So that no log or error can quote it. */
    @Override
    public String toString() {
        return "the identifiers of a " + kind;
    }

    private static List<String> union(List<String> one, List<String> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().sorted().toList();
    }
}
