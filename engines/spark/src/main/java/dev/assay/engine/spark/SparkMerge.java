package dev.assay.engine.spark;

import dev.assay.contracts.model.LoadSettings.Mode;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows.Merged;
import dev.assay.engine.Places;
import dev.assay.engine.SilverTransactions;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.tables.TableTransaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;

/**
 * Stages what judged rows change in silver. Each way of working that out defines {@code outcomes} (one for each winner, and
 * for each key that is removed), {@code replaced} (the known rows that give way) and {@code written}.
 */
final class SparkMerge {
    private final Job job;
    private final Values values;
    private final Verdicts verdicts;
    private final String judged;
    private final String good;
    private final SilverTransactions transactions;
    private final long goodRows;
    private final Mode mode;
    private final Timelines timelines;

    SparkMerge(
            Job job,
            Values values,
            Verdicts verdicts,
            String judged,
            Places places,
            SilverTransactions transactions,
            long goodRows) {
        this.job = job;
        this.values = values;
        this.verdicts = verdicts;
        this.judged = judged;
        this.transactions = transactions;
        this.goodRows = goodRows;
        this.mode = values.dataset().load().mode();
        this.timelines = new Timelines(values, places);
        this.good = "(SELECT " + timelines.columns + " FROM " + judged + " WHERE _broken IS NULL)";
    }

    /** @param keysAreReadable whether a snapshot can be trusted in what it lacks */
    Merged batch(Arrival batch, Accepted accepted, boolean keysAreReadable) {
        if (mode == Mode.APPEND) {
            return append();
        }
        job.define("winners", timelines.lastOfBatch(good));
        defineKnown();
        List<Arrival> later = accepted.batchesAfter(batch.batchId());
        if (needsWholeTimelines()) {
            List<Arrival> all = accepted.batchesAfter(0);
            job.define(
                    "arrivals",
                    timelines.arrivals(
                            Stream.concat(all.stream(), Stream.of(batch)).toList()));
            if (!later.isEmpty() || hasRowsLateForHistory()) {
                return decideAgain(all, accepted, false);
            }
        } else if (!later.isEmpty()) {
            // A stored row is all that earlier batches can have left, but says nothing of later ones that repeated it.
            return decideAgain(later, accepted, true);
        }
        decideInTurn(batch.batchId(), mode == Mode.SNAPSHOT && keysAreReadable);
        transactions.history().ifPresent(this::extendHistory);
        return stageChanges(
                "SELECT outcome FROM decided",
                "SELECT _file, _position, was_gone AS gone FROM decided WHERE changed AND _file IS NOT NULL");
    }

    /** For rows of batches that are already accepted. */
    Merged admission(Accepted accepted) {
        if (mode == Mode.APPEND) {
            return append();
        }
        job.define("winners", "SELECT * FROM (" + timelines.versions(good) + ") WHERE latest");
        defineKnown();
        List<Arrival> all = accepted.batchesAfter(0);
        job.define("arrivals", timelines.arrivals(all));
        return decideAgain(all, accepted, false);
    }

    /** Returns how many rows silver has. */
    long whole(List<Arrival> batches) {
        if (mode == Mode.APPEND) {
            return append().inserted();
        }
        job.define("arrivals", timelines.arrivals(batches));
        job.keep("versions", timelines.versions(timelines.steps(judged, verdicts.keyIsUnreadable())));
        transactions.history().ifPresent(history -> stage(history, "(" + timelines.history("versions") + ")"));
        stage(transactions.rows(), "versions WHERE latest AND NOT gone");
        transactions.deletes().ifPresent(deletes -> stage(deletes, "versions WHERE latest AND gone"));
        return job.count("versions WHERE latest AND NOT gone");
    }

    private boolean needsWholeTimelines() {
        return mode == Mode.SNAPSHOT || transactions.history().isPresent();
    }

    private Merged append() {
        stage(transactions.rows(), good);
        return new Merged(goodRows, 0, 0, 0, 0, 0, 0);
    }

    private void defineKnown() {
        job.define(
                "known",
                storedIn(transactions.rows(), "false AS gone")
                        + transactions
                                .deletes()
                                .map(deletes -> " UNION ALL " + storedIn(deletes, "true"))
                                .orElse(""));
    }

    private boolean hasRowsLateForHistory() {
        return transactions.history().isPresent()
                && values.dataset().load().orderedBy() != null
                && job.count("known s JOIN %s w ON %s WHERE %s"
                                .formatted(good, sameKey("s"), timelines.isLate("w", "s")))
                        > 0;
    }

    /** For a batch later than all that silver has taken, where a key's known row is all that its winner has to beat. */
    private void decideInTurn(long batchId, boolean removes) {
        // The semi join lets a small batch be sent to silver's files, instead of all of silver being shuffled.
        job.keep(
                "decided",
                """
                SELECT %1$s, _file, _position, s.gone AS was_gone, _file IS NULL OR NOT (%2$s OR %3$s) AS changed,
                  CASE WHEN _file IS NULL THEN if(w.gone, 'unchanged', 'inserted')
                       WHEN %2$s OR (w.gone AND s.gone) THEN 'unchanged'
                       WHEN %3$s THEN 'superseded'
                       WHEN w.gone THEN 'deleted'
                       WHEN s.gone THEN 'inserted'
                       ELSE 'updated' END AS outcome
                FROM winners w LEFT JOIN (SELECT * FROM known LEFT SEMI JOIN %4$s USING (%5$s)) s ON %6$s
                """.formatted(
                                        "w." + timelines.columns.replace(", ", ", w."),
                                        timelines.same("w", "s"),
                                        timelines.isLate("w", "s"),
                                        judged,
                                        timelines.key,
                                        sameKey("s"))
                        + (removes
                                ? "UNION ALL SELECT %s, _file, _position, false, true, 'removed' FROM known LEFT ANTI JOIN %s USING (%s)"
                                        .formatted(timelines.removal(batchId + "L"), judged, timelines.key)
                                : ""));
        job.define("written", "SELECT " + timelines.columns + " FROM decided WHERE changed");
    }

    /** @param fromStored whether the known rows stand in for the batches that are not given */
    private Merged decideAgain(List<Arrival> batches, Accepted accepted, boolean fromStored) {
        // A snapshot bears on the keys that it lacks, too.
        String affected = mode == Mode.SNAPSHOT ? "" : "LEFT SEMI JOIN " + good + " USING (" + timelines.key + ")";
        job.keep("stored", "SELECT * FROM known " + affected);
        // Of the other rows, the quarantine says which are orphans: only an admission may change that.
        job.define("bearing", """
                SELECT %1$s, _broken FROM %2$s UNION ALL
                SELECT %1$s, coalesce(_broken, waiting) FROM %3$s LEFT ANTI JOIN %2$s USING (_batch_id, _row)
                LEFT JOIN (SELECT _batch_id, _row, array(%5$s) AS waiting FROM %4$s) USING (_batch_id, _row)
                """.formatted(
                timelines.columns,
                judged,
                verdicts.judge(accepted.rowsOf(batches), affected, false).view(),
                Scan.of(job, accepted.rejected()).with(ColumnNames.BATCH_ID, ColumnNames.ROW),
                Integer.MAX_VALUE));
        job.keep(
                "versions",
                timelines.versions("(SELECT %1$s FROM %2$s %3$s %4$s)"
                        .formatted(
                                timelines.columns,
                                timelines.steps("bearing", verdicts.keyIsUnreadable()),
                                affected,
                                fromStored ? "UNION ALL SELECT " + timelines.columns + " FROM stored" : "")));
        String targets = "(SELECT * FROM versions WHERE latest)";
        String differing = "SELECT * FROM %s LEFT ANTI JOIN %s USING (" + timelines.key + ", _batch_id, _row, gone)";
        job.define("written", differing.formatted(targets, "stored"));
        transactions.history().ifPresent(history -> stageHistory(history, affected));
        return stageChanges(
                """
                SELECT CASE WHEN s.gone IS FALSE AND t.gone THEN 'deleted'
                            WHEN s.gone IS NOT FALSE AND NOT t.gone THEN 'inserted'
                            WHEN NOT t.gone AND NOT %1$s THEN 'updated'
                            WHEN %2$s OR (w.gone AND t.gone) THEN 'unchanged'
                            ELSE 'superseded' END
                FROM winners w JOIN %4$s t ON %5$s LEFT JOIN stored s ON %6$s
                UNION ALL SELECT 'removed' FROM stored
                LEFT SEMI JOIN (SELECT * FROM versions WHERE latest AND gone) USING (%3$s) LEFT ANTI JOIN winners USING (%3$s) WHERE NOT gone
                """.formatted(
                                timelines.same("t", "s"),
                                timelines.same("w", "t"),
                                timelines.key,
                                targets,
                                sameKey("t"),
                                sameKey("s")),
                differing.formatted("stored", targets));
    }

    private String sameKey(String other) {
        return values.dataset().key().stream()
                .map(values::of)
                .map(value -> "w.%1$s = %2$s.%1$s".formatted(value, other))
                .collect(Collectors.joining(" AND "));
    }

    /** With no late row, only the keys that change get new versions, and only their current ones end. */
    private void extendHistory(TableTransaction history) {
        String changed = "LEFT SEMI JOIN written USING (" + timelines.key + ")";
        job.keep("versions", timelines.versions("""
                (SELECT %1$s FROM known %2$s UNION ALL SELECT %1$s FROM %3$s %2$s UNION ALL SELECT %1$s FROM written WHERE _row = 0)
                """.formatted(timelines.columns, changed, good)));
        stageHistory(history, changed + " WHERE _valid_to IS NULL");
    }

    /** @param affected picks the stored versions whose place {@code versions} takes */
    private void stageHistory(TableTransaction history, String affected) {
        String was = "(SELECT * FROM (%s) %s)".formatted(storedIn(history, "false AS gone"), affected);
        String will = "(" + timelines.history("versions") + ")";
        String differing =
                "(SELECT * FROM %s a LEFT ANTI JOIN %s b ON a._batch_id = b._batch_id AND a._row = b._row AND a._valid_to <=> b._valid_to)";
        stage(history, differing.formatted(will, was));
        new Output(job, history).deletes(differing.formatted(was, will));
    }

    private Merged stageChanges(String outcomes, String replaced) {
        Map<String, Long> counts = new HashMap<>();
        for (Row row : job.rows("""
                SELECT what, count(*) FROM (
                  SELECT if(gone, 'delete kept', 'row written') AS what FROM written
                  UNION ALL SELECT if(gone, 'delete dropped', 'row replaced') FROM (%s)
                  UNION ALL %s)
                GROUP BY what
                """.formatted(replaced, outcomes))) {
            counts.put(row.getString(0), row.getLong(1));
        }
        if (counts.containsKey("row written")) {
            stage(transactions.rows(), "written WHERE NOT gone");
        }
        if (counts.containsKey("row replaced")) {
            new Output(job, transactions.rows()).deletes("(SELECT * FROM (" + replaced + ") WHERE NOT gone)");
        }
        transactions
                .deletes()
                .filter(any -> counts.containsKey("delete kept"))
                .ifPresent(deletes -> stage(deletes, "written WHERE gone"));
        transactions
                .deletes()
                .filter(any -> counts.containsKey("delete dropped"))
                .ifPresent(
                        deletes -> new Output(job, deletes).deletes("(SELECT * FROM (" + replaced + ") WHERE gone)"));
        long inserted = counts.getOrDefault("inserted", 0L);
        long updated = counts.getOrDefault("updated", 0L);
        long deleted = counts.getOrDefault("deleted", 0L);
        long unchanged = counts.getOrDefault("unchanged", 0L);
        return new Merged(
                inserted,
                updated,
                deleted,
                unchanged,
                goodRows - inserted - updated - deleted - unchanged,
                counts.getOrDefault("removed", 0L),
                counts.getOrDefault("row replaced", 0L));
    }

    private void stage(TableTransaction transaction, String relation) {
        new Output(job, transaction)
                .rows(
                        relation,
                        i -> i < values.width()
                                ? "v" + i
                                : transaction.schema().columns().get(i).name());
    }

    /** A SELECT of the table's rows as values, with Assay's own columns, each row's place and one more. */
    private String storedIn(TableTransaction table, String more) {
        Scan scan = Scan.of(job, table.baseFiles());
        return "SELECT %s, _file, _position, %s FROM %s"
                .formatted(
                        Sql.list(
                                scan.schema().columns().size(),
                                i -> scan.column(i) + " AS "
                                        + (i < values.width()
                                                ? "v" + i
                                                : scan.schema().columns().get(i).name())),
                        more,
                        scan.view());
    }
}
