package dev.assay.api.privacy;

import dev.assay.core.Sha256;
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
 * @param shared values that would be identifying, if another person did not have them too
 * @param partial whether rows of theirs may have expired, with values that are not known
 */
public record Identifiers(
        String kind,
        String salt,
        List<String> ids,
        List<String> columns,
        List<String> identifying,
        List<String> personal,
        List<String> shared,
        boolean partial) {

    public static Identifiers of(String kind, String salt, List<String> ids) {
        return new Identifiers(kind, salt, ids, List.of(), List.of(), List.of(), List.of(), false);
    }

    /** Such an id may as well be a quantity. */
    public static boolean isShortNumber(String id) {
        return id.matches("[0-9]{1,6}");
    }

    public Identifiers plus(Identifiers more) {
        return new Identifiers(
                kind,
                salt,
                union(ids, more.ids),
                union(columns, more.columns),
                union(identifying, more.identifying),
                union(personal, more.personal),
                union(shared, more.shared),
                partial || more.partial);
    }

    /** Without the values that other people have too. */
    public Identifiers less(Collection<String> common) {
        return new Identifiers(
                kind,
                salt,
                ids,
                columns,
                identifying.stream().filter(value -> !common.contains(value)).toList(),
                personal.stream().filter(value -> !common.contains(value)).toList(),
                union(shared, identifying.stream().filter(common::contains).toList()),
                partial);
    }

    /** What takes the place of an identifying value in a text that stays. */
    public String pseudonym() {
        return "erased-" + Sha256.of(salt).substring(0, 8);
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
