package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Reference;
import dev.assay.formats.values.Reasons;
import dev.assay.tables.Layouts;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Adds to {@link CheckSql}'s verdicts those that need more than one SELECT: deletes and foreign keys. Its relations have
 * CheckSql's columns, an {@code id}, and {@code gone} for a delete, of whose values only key and sequence are left.
 */
final class Judging {
    private final EngineSettings settings;
    private final Session session;
    private final Dataset dataset;
    private final CheckSql check;
    private final Optional<DeleteWhen> deleteWhen;
    private final List<CheckSql.NumberedRule> rules;
    private final int undecidedDelete;
    private final CellReaders readers;
    private int totals;
    private int incomplete;
    private int keyless;

    record Judged(Conventions conventions, long orphans) {}

    Judging(EngineSettings settings, Session session, Dataset dataset, CheckSql check) {
        this.settings = settings;
        this.session = session;
        this.dataset = dataset;
        this.check = check;
        this.deleteWhen = DeleteWhen.of(settings, dataset);
        this.readers = CellReaders.define(session, dataset.columns());
        this.rules = new ArrayList<>(check.rules());
        MaskSql.prepare(session, dataset, settings.keys());
        this.undecidedDelete = deleteWhen
                .map(condition -> addRule(condition.columns().get(0), "deleteWhen fails on this row"))
                .orElse(0);
    }

    /** Numbered from 1. */
    List<CheckSql.NumberedRule> rules() {
        return rules;
    }

    /**
     * @param filter what may follow the checked rows' subquery, to leave some out
     * @return those under which the rows were read
     */
    Conventions define(String name, BronzeRows bronze, String filter) {
        if (bronze.places().amendments().isEmpty()) {
            return defineAll(name, bronze, filter);
        }
        Conventions conventions = defineAll(name + "_all", bronze, filter);
        // A dismissed row keeps its broken rules, and in a snapshot still shows that its key is there.
        session.run("""
                CREATE VIEW %1$s AS
                SELECT r.* REPLACE (CASE WHEN dismissed THEN list_append(_broken, %2$s) ELSE _broken END AS _broken)
                FROM %1$s_all r %3$s WHERE standing IS NULL OR standing = _batch_id
                """.formatted(
                name, CheckSql.DISMISSED, bronze.places().joinSettledSql(ParquetSql.scan(session, bronze.files()))));
        return conventions;
    }

    private Conventions defineAll(String name, BronzeRows bronze, String filter) {
        String checked = name + "_checked";
        open(bronze);
        Conventions conventions = read(checked, bronze, filter);
        OperationSql operations = new OperationSql(session, bronze);
        if (operations.any()) {
            defineUncaptured(name + "_plain", checked, bronze);
            markChanges(name, checked, operations);
        } else {
            defineUncaptured(name, checked, bronze);
        }
        return conventions;
    }

    /** What a captured change says of itself outranks whatever else was found. */
    private void markChanges(String name, String checked, OperationSql operations) {
        if (incomplete == 0) {
            incomplete = addRule(
                    dataset.key().stream().findFirst().orElse(check.column(0).name()), Reasons.INCOMPLETE_CHANGE);
        }
        if (keyless == 0 && dataset.load().mode() != LoadSettings.Mode.MERGE) {
            keyless = addRule(check.column(0).name(), Reasons.DELETE_WITHOUT_MERGE);
        }
        operations.mark(checked, name + "_changes");
        session.run("""
                CREATE VIEW %1$s AS
                SELECT c.id, %2$s, _batch_id, _row,
                       CASE WHEN m.id IS NULL THEN _broken WHEN m.gone THEN %3$s
                            WHEN _broken[1] = %4$s THEN _broken ELSE [%5$s] END AS _broken,
                       _cells, coalesce(m.gone, c.gone) AS gone
                FROM %1$s_plain c LEFT JOIN %1$s_changes m ON c.id = m.id
                """.formatted(
                        name,
                        valuesUnlessGone(),
                        keyless == 0 ? brokenAmong(check.identifying()) : "[" + keyless + "]",
                        CheckSql.ERASED,
                        incomplete));
    }

    private void defineUncaptured(String name, String checked, BronzeRows bronze) {
        TotalRows found = TotalRows.of(settings, dataset, bronze, session.cancellation());
        if (found.rows().isEmpty()) {
            markDeletes(name, checked);
            return;
        }
        if (totals == 0) {
            totals = addRule(TotalRows.columnOf(dataset).name(), Reasons.TOTALS);
        }
        markDeletes(name + "_marked", checked);
        session.run("""
                CREATE VIEW %1$s AS
                SELECT * REPLACE (CASE WHEN %2$s AND _broken[1] IS DISTINCT FROM %3$s THEN [%4$s] ELSE _broken END AS _broken)
                FROM %1$s_marked
                """.formatted(name, found.condition(), CheckSql.ERASED, totals));
    }

    /** True of a file's row of totals. */
    String isTotal() {
        return totals == 0 ? "false" : "_broken[1] = " + totals;
    }

    private void markDeletes(String name, String checked) {
        if (deleteWhen.isEmpty()) {
            session.run("CREATE VIEW %s AS SELECT *, false AS gone FROM %s".formatted(name, checked));
            return;
        }
        deleteWhen.get().mark(session, check, checked, name + "_marks");
        List<String> binding = Stream.concat(check.identifying().stream(), deleteWhen.get().columns().stream())
                .toList();
        session.run("""
                CREATE VIEW %s AS
                SELECT c.id, %s, _batch_id, _row,
                       CASE WHEN m.gone THEN %s
                            WHEN m.id IS NOT NULL THEN coalesce(_broken, [%s]) ELSE _broken END AS _broken,
                       _cells, coalesce(m.gone, false) AS gone
                FROM %s c LEFT JOIN %s_marks m ON c.id = m.id
                """.formatted(name, valuesUnlessGone(), brokenAmong(binding), undecidedDelete, checked, name));
    }

    private String valuesUnlessGone() {
        List<String> identifying = check.identifying();
        return check.eachColumn(i -> identifying.contains(check.column(i).name())
                ? "v" + i
                : "CASE WHEN m.gone IS NOT TRUE THEN v" + i + " END AS v" + i);
    }

    /** A delete often carries nothing but its key, so only the columns that identify it are held to their rules. */
    private String brokenAmong(List<String> columns) {
        return "nullif(list_filter(_broken, lambda n: n IN (%s, %s, %s, %s)), [])"
                .formatted(CheckSql.ERASED, CheckSql.KEYLESS, CheckSql.NEVER_ACCEPTED, rulesOn(columns));
    }

    /** Whole batches in standard notation are read once; the first cell in another makes them be surveyed. */
    private Conventions read(String table, BronzeRows bronze, String filter) {
        Function<Conventions, Conventions> reading = conventions -> {
            String select = "FROM (%s) %s".formatted(check.select(session, bronze, conventions), filter);
            KeptRows.whereTheyFit(session, table, select, bronze.files(), Layouts.silver(dataset));
            return conventions;
        };
        if (filter.isEmpty() && bronze.areWholeBatches()) {
            try {
                return reading.apply(Conventions.unsurveyed(dataset));
            } catch (Session.Failure e) {
                if (!readers.metClue()) {
                    throw e;
                }
            }
        }
        return reading.apply(Conventions.survey(session, check, bronze));
    }

    /** Only rows that are otherwise good are looked up, so that a parent's arrival never outdates another row's reasons. */
    Judged defineWithOrphans(String name, BronzeRows bronze, List<Reference> references) {
        if (references.isEmpty()) {
            return new Judged(define(name, bronze, ""), 0);
        }
        String rows = name + "_alone";
        Conventions conventions = define(rows, bronze, "");
        Orphans orphans = new Orphans(settings, session, check, rows);
        List<String> found = references.stream()
                .map(reference -> "SELECT id, %s AS rule FROM %s"
                        .formatted(addRule(reference.columns().get(0), reference.reason()), orphans.of(reference)))
                .toList();
        session.run("CREATE TABLE orphans AS SELECT id, list(rule ORDER BY rule) AS rules FROM (%s) GROUP BY id"
                .formatted(String.join(" UNION ALL ", found)));
        session.run(
                "CREATE VIEW %s AS SELECT r.* REPLACE (coalesce(_broken, rules) AS _broken) FROM %s r LEFT JOIN orphans USING (id)"
                        .formatted(name, rows));
        return new Judged(conventions, session.count("SELECT count(*) FROM orphans"));
    }

    /** The rows as a merge takes them: an erased one deletes its key. It has {@code erased} beside the other columns. */
    String forMerge(String rows, BronzeRows bronze) {
        if (!SealedColumns.any(bronze.files().schema())) {
            return "(SELECT *, false AS erased FROM " + rows + ")";
        }
        return """
                (SELECT id, %s, _batch_id, _row, if(erased, NULL, _broken) AS _broken, gone OR erased AS gone, erased
                 FROM (SELECT *, coalesce(_broken = [%s], false) AS erased FROM %s))
                """.formatted(
                        check.eachColumn(i ->
                                check.identifying().contains(check.column(i).name())
                                        ? "v" + i
                                        : "CASE WHEN NOT erased THEN v" + i + " END AS v" + i),
                        CheckSql.ERASED,
                        rows);
    }

    /** What {@link CheckSql} needs before it can read these rows. */
    void open(BronzeRows bronze) {
        Unsealing.of(bronze).prepare(session, settings.keys());
    }

    /** Whether a row can be rejected without CheckSql having kept its {@code _cells}. */
    boolean addsRules() {
        return rules.size() > check.rules().size();
    }

    /** True of a row whose key cannot be trusted. */
    String keyIsUnreadable() {
        return "list_has_any(_broken, [" + rulesOn(dataset.key()) + "])";
    }

    private String rulesOn(Collection<String> columns) {
        Stream<Integer> own = check.rules().stream()
                .filter(rule ->
                        columns.contains(check.column(rule.columnIndex()).name()))
                .map(CheckSql.NumberedRule::number);
        return Sql.join(Stream.concat(Stream.of(CheckSql.MALFORMED), own).toList(), String::valueOf);
    }

    private int addRule(String columnName, String reason) {
        int index = dataset.columns().indexOf(dataset.column(columnName).orElseThrow());
        RuleSql.Rule rule = new RuleSql.Rule(check.column(index), columnName, reason, "false");
        rules.add(new CheckSql.NumberedRule(rules.size() + 1, index, rule));
        return rules.size();
    }
}
