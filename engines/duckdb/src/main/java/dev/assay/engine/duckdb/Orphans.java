package dev.assay.engine.duckdb;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.engine.Arrival;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the rows whose foreign key names no parent. As in SQL, a key with a NULL in it names none and needs none. */
final class Orphans {
    private final EngineSettings settings;
    private final Session session;
    private final CheckSql check;
    private final String good;
    private int references;

    /** @param rows as {@link Judging} defines them */
    Orphans(EngineSettings settings, Session session, CheckSql check, String rows) {
        this.settings = settings;
        this.session = session;
        this.check = check;
        this.good = "(FROM " + rows + " WHERE _broken IS NULL AND NOT gone)";
    }

    /** A relation with their {@code id}. */
    String of(Reference reference) {
        String missing = "missing_" + ++references;
        List<String> values = reference.columns().stream().map(check::valueOf).toList();
        session.run("CREATE TABLE %s AS SELECT DISTINCT %s FROM %s WHERE COLUMNS([%s]) IS NOT NULL"
                .formatted(missing, String.join(", ", values), good, Sql.texts(values)));
        if (!reference.ownTargets().isEmpty()) {
            strikeOut(missing, reference, check.dataset(), reference.ownTargets(), good, check::valueOf);
        }
        for (Reference.Parent parent : reference.parents()) {
            strikeOut(
                    missing,
                    reference,
                    parent.dataset(),
                    parent.targets(),
                    ParquetSql.scan(session, parent.silver()),
                    Sql::name);
            if (parent.accepted().isPresent() && session.count("SELECT count(*) FROM " + missing) > 0) {
                strikeOutEarlier(missing, reference, parent, parent.accepted().get());
            }
        }
        return "%s SEMI JOIN %s USING (%s)%s"
                .formatted(
                        good,
                        missing,
                        String.join(", ", values),
                        reference
                                .among()
                                .map(rows -> " SEMI JOIN " + ParquetSql.positions(session, rows)
                                        + " USING (_batch_id, _row)")
                                .orElse(""));
    }

    /** Parents that silver no longer holds are read from bronze, in a session that has their contract's readers. */
    private void strikeOutEarlier(
            String missing, Reference reference, Reference.Parent parent, Reference.Earlier earlier) {
        List<Arrival> batches = earlier.rows().batchesAfter(0);
        if (batches.isEmpty()) {
            return;
        }
        CheckSql theirs = new CheckSql(parent.dataset());
        Path file = session.newFolder().resolve("parents.parquet");
        try (Session own = Session.open(settings, session.cancellation()).unordered()) {
            new Judging(settings, own, parent.dataset(), theirs)
                    .define("parents", earlier.rows().rowsOf(batches), "");
            own.run("""
                    COPY (SELECT DISTINCT %s FROM parents
                          ANTI JOIN (FROM %s WHERE NOT list_has_all([%s]::VARCHAR[], _reasons)) USING (_batch_id, _row)
                          WHERE NOT gone AND list_has_any(_broken, [%s]) IS NOT TRUE) TO %s
                    """.formatted(
                            Sql.join(parent.targets(), theirs::valueOf),
                            ParquetSql.scan(own, earlier.rows().rejected()),
                            Sql.texts(earlier.excused()),
                            CheckSql.DISMISSED + ", " + CheckSql.NEVER_ACCEPTED,
                            Sql.text(file.toString())));
        }
        strikeOut(missing, reference, parent.dataset(), parent.targets(), ParquetSql.read(file), theirs::valueOf);
    }

    private void strikeOut(
            String missing,
            Reference reference,
            Dataset parent,
            List<String> targets,
            String parents,
            UnaryOperator<String> spelling) {
        String same = IntStream.range(0, targets.size())
                .mapToObj(i -> {
                    String column = reference.columns().get(i);
                    String cast = comparable(check.dataset(), column, parent, targets.get(i)) ? "" : "::VARCHAR";
                    return "m." + check.valueOf(column) + cast + " = p." + spelling.apply(targets.get(i)) + cast;
                })
                .collect(Collectors.joining(" AND "));
        session.run("DELETE FROM %s m WHERE EXISTS (FROM %s p WHERE %s)".formatted(missing, parents, same));
    }

    /** Other pairs are compared as text: DuckDB would cast the text 007 to 7, and fail on a word. */
    private static boolean comparable(Dataset child, String column, Dataset parent, String target) {
        ColumnType ours = child.column(column).orElseThrow().type();
        ColumnType theirs = parent.column(target).orElseThrow().type();
        return ours.equals(theirs) || (Literals.isNumeric(ours) && Literals.isNumeric(theirs));
    }
}
