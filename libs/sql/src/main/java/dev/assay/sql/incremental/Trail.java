package dev.assay.sql.incremental;

import dev.assay.sql.tree.TableRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where some columns of a relation come from.
 *
 * @param sql gives those columns, and one more so that there is always one
 */
record Trail(String sql, List<Source> sources) {
    /**
     * A mention of a table whose rows bear only on the rows with their own values.
     *
     * @param partner it does not bring the values, and is joined on being equal to them
     * @param roundings for each of the columns, of which column of the table it is one
     */
    record Source(TableRef.Table mention, boolean partner, List<Optional<Rounding>> roundings) {}

    Trail or(Trail other) {
        return new Trail(
                "(" + sql + ") UNION ALL (" + other.sql + ")",
                Stream.concat(sources.stream(), other.sources.stream()).toList());
    }

    Trail asPartner() {
        return new Trail(
                sql,
                sources.stream()
                        .map(source -> new Source(source.mention, true, source.roundings))
                        .toList());
    }

    /** @param roundings for each column of the new SQL, of which of this trail's it is one */
    Trail under(String outerSql, List<Optional<Rounding>> roundings) {
        return new Trail(
                outerSql,
                sources.stream()
                        .map(source -> new Source(
                                source.mention,
                                source.partner,
                                roundings.stream()
                                        .map(rounding -> rounding.flatMap(outer -> source.roundings
                                                .get(outer.position())
                                                .map(outer::of)))
                                        .toList()))
                        .toList());
    }
}
