package dev.assay.engine.duckdb;

import dev.assay.formats.values.Misfits;
import dev.assay.formats.values.SourceColumns;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.ChunkSealer;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Layouts;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Seals the rows of the view {@code clear}: the columns that are marked so, and the misfits in the others. */
final class SealingSql {
    private final Session session;
    private final Sealing sealing;
    private final KeyIssuer keys;
    private final Schema from;
    private final List<String> cells;
    private final StringBuilder joins = new StringBuilder();

    SealingSql(Session session, Sealing sealing, KeyIssuer keys, Schema from) {
        this.session = session;
        this.sealing = sealing;
        this.keys = keys;
        this.from = from;
        this.cells = Layouts.cells(from);
    }

    /** A relation with the columns of this schema. */
    String rows(Schema to) {
        // One reading of the text for all that is to be sealed, among which are the people's ids.
        session.run("CREATE TABLE personal AS SELECT DISTINCT %s FROM clear t"
                .formatted(Sql.join(
                        to.columns().stream()
                                .filter(field -> from.asStruct().field(field.name()) != null)
                                .filter(field -> SealedColumns.isSealed(field) || cells.contains(field.name()))
                                .toList(),
                        this::toSeal)));
        return "(SELECT %s FROM clear t%s)"
                .formatted(Sql.join(to.columns(), field -> stored(field) + " AS " + Sql.name(field.name())), joins);
    }

    private String toSeal(NestedField field) {
        String name = Sql.name(field.name());
        return SealedColumns.isSealed(field)
                ? name
                : "CASE WHEN %s THEN t.%2$s END AS %2$s"
                        .formatted(new MisfitSql(sealing, field.name()).isSuspect("t." + name), name);
    }

    private String stored(NestedField field) {
        String cell = "t." + Sql.name(field.name());
        if (from.asStruct().field(field.name()) == null) {
            return "NULL";
        }
        List<Sealing.Subject> owners = ownersOf(field.name());
        ChunkSealer sealer = new ChunkSealer(sealing, owners, keys);
        if (SealedColumns.isSealed(field)) {
            return join(field, owners, sealer::seal);
        }
        if (!cells.contains(field.name()) || session.count("SELECT count(" + cell + ") FROM personal t") == 0) {
            return cell;
        }
        MisfitSql column = new MisfitSql(sealing, field.name());
        return "coalesce(%s, %s)"
                .formatted(join(field, owners, rows -> sealMisfits(rows, column.misfits(), sealer)), cell);
    }

    /** Gives the work's result for the cell, from the cell and its owners' ids. */
    private String join(NestedField field, List<Sealing.Subject> owners, DistinctCells.Work work) {
        String cell = "t." + Sql.name(field.name());
        String table = "sealed_" + field.fieldId();
        List<String> parts = Stream.concat(
                        Stream.of(cell),
                        owners.stream()
                                .map(owner -> "coalesce("
                                        + Sql.join(
                                                SourceColumns.of(owner.column(), cells),
                                                source -> "t." + Sql.name(source))
                                        + ")"))
                .toList();
        List<Integer> places = IntStream.range(0, parts.size()).boxed().toList();
        DistinctCells.define(
                session,
                table,
                "SELECT DISTINCT %s FROM personal t WHERE %s IS NOT NULL"
                        .formatted(Sql.join(places, i -> parts.get(i) + " AS p" + i), cell),
                parts.size(),
                work);
        joins.append(" LEFT JOIN " + table + " ON "
                + places.stream()
                        // An id that is the cell itself has been compared.
                        .filter(i -> !parts.get(i).equals("coalesce(" + cell + ")"))
                        .map(i -> parts.get(i) + (i == 0 ? " = " : " IS NOT DISTINCT FROM ") + table + ".p" + i)
                        .collect(Collectors.joining(" AND ")));
        return table + ".result";
    }

    /** The remainder follows in the clear, and is what the cell opens as once its key is gone. */
    private static List<@Nullable String> sealMisfits(
            List<List<@Nullable String>> rows, Misfits misfits, ChunkSealer sealer) {
        List<Optional<String>> remainders = rows.stream()
                .map(row -> misfits.remainderOf(Objects.requireNonNull(row.get(0))))
                .toList();
        List<@Nullable String> sealed = sealer.seal(IntStream.range(0, rows.size())
                .filter(i -> remainders.get(i).isPresent())
                .mapToObj(rows::get)
                .toList());
        List<@Nullable String> results = new ArrayList<>();
        int next = 0;
        for (Optional<String> remainder : remainders) {
            results.add(
                    remainder.isEmpty()
                            ? null
                            : CellCipher.MISFIT + sealed.get(next++) + CellCipher.MISFIT + remainder.get());
        }
        return results;
    }

    /** An id is its person's alone. Any other cell goes with each person of its row. */
    private List<Sealing.Subject> ownersOf(String column) {
        List<Sealing.Subject> present = sealing.subjects().stream()
                .filter(subject -> !SourceColumns.of(subject.column(), cells).isEmpty())
                .toList();
        List<Sealing.Subject> own = present.stream()
                .filter(subject -> SourceColumns.of(subject.column(), cells).contains(column))
                .toList();
        return own.isEmpty() ? present.stream().filter(Sealing.Subject::ownsRow).toList() : own;
    }
}
