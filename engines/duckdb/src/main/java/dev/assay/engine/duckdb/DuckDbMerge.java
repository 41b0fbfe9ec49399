package dev.assay.engine.duckdb;

import dev.assay.contracts.model.LoadSettings.Mode;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows.Merged;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.Places;
import dev.assay.engine.SilverTransactions;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Stages what the rows of {@code judged} change in silver, reading no more of bronze than the case needs. */
final class DuckDbMerge {
    private static final int FAR_LARGER = 4;

    private final Session session;
    private final CheckSql check;
    private final Judging judging;
    private final SilverTransactions transactions;
    private final long goodRows;
    private final Mode mode;
    private final Places places;
    private final TimelineSql timeline;
    private final MergeSql merge;
    private boolean keepsTouched;

    DuckDbMerge(
            Session session,
            CheckSql check,
            Judging judging,
            BronzeRows bronze,
            SilverTransactions transactions,
            long goodRows) {
        this.session = session;
        this.check = check;
        this.judging = judging;
        this.transactions = transactions;
        this.goodRows = goodRows;
        this.mode = check.dataset().load().mode();
        this.places = bronze.places();
        this.timeline = new TimelineSql(check, places);
        this.merge = new MergeSql(timeline);
        session.run("CREATE OR REPLACE VIEW merging AS FROM " + judging.forMerge("judged", bronze));
    }

    Merged batch(Arrival batch, Accepted accepted) {
        if (mode == Mode.APPEND) {
            return append();
        }
        begin();
        List<Arrival> later = accepted.batchesAfter(batch.batchId());
        if (!later.isEmpty() && !needsWholeTimelines()) {
            // A stored row is all that earlier batches can have left, but says nothing of later ones that repeated it.
            return decideAgain(later, accepted, true);
        }
        if (needsWholeTimelines()) {
            List<Arrival> all = accepted.batchesAfter(0);
            session.run(timeline.arrivals(
                    Stream.concat(all.stream(), Stream.of(batch)).toList()));
            if (!later.isEmpty() || hasRowsLateForHistory()) {
                return decideAgain(all, accepted, false);
            }
        }
        boolean removes = mode == Mode.SNAPSHOT
                && session.count("SELECT count(*) FROM merging WHERE " + judging.keyIsUnreadable()) == 0;
        long rows = session.count("SELECT count(*) FROM merging");
        // Rejected rows are held against silver too, and one reading of its keys then serves both.
        keepsTouched = mode != Mode.SNAPSHOT && rows > goodRows && storedRowCount() >= FAR_LARGER * rows;
        if (keepsTouched) {
            // A row's number only orders the rows of one place, and is a fifth of the reading.
            String row = places.taken().containsKey(batch.batchId()) ? "_row" : "0::BIGINT AS _row";
            session.run(
                    "CREATE TABLE touched AS SELECT %s, %s, _file, _position, gone FROM known SEMI JOIN merging USING (%s)"
                            .formatted(identifying(), row, timeline.key));
        }
        merge.inTurn(batch.batchId(), removes, keepsTouched ? "touched" : "known")
                .forEach(session::run);
        transactions.history().ifPresent(this::extendHistory);
        return stageChanges();
    }

    /** What silver is to show of the batch's keys, as {@link StaleKeys} reads it, if that is known without a scan. */
    Optional<String> shown() {
        return Optional.of("""
                        (SELECT %1$s, _row FROM touched ANTI JOIN replaced USING (_file, _position, gone) WHERE NOT gone
                         UNION ALL SELECT %1$s, _row FROM written WHERE NOT gone)
                        """.formatted(identifying())).filter(any -> keepsTouched);
    }

    private String identifying() {
        return Sql.join(check.identifying().stream().distinct().toList(), check::valueOf) + ", _batch_id";
    }

    private long storedRowCount() {
        return transactions.rows().base().map(TableVersion::rows).orElse(0L);
    }

    /** For rows of batches that are already accepted. */
    Merged admission(Accepted accepted) {
        if (mode == Mode.APPEND) {
            return append();
        }
        begin();
        List<Arrival> all = accepted.batchesAfter(0);
        session.run(timeline.arrivals(all));
        return decideAgain(all, accepted, false);
    }

    /** Returns how many rows silver has. */
    long whole(List<Arrival> batches) {
        if (mode == Mode.APPEND) {
            return append().inserted();
        }
        if (needsWholeTimelines()) {
            session.run(timeline.arrivals(batches));
            defineVersions(timeline.steps("merging", judging.keyIsUnreadable()));
            session.run("CREATE VIEW written AS FROM versions WHERE latest");
            transactions.history().ifPresent(history -> stage(history, timeline.history("versions")));
        } else {
            merge.defineWinners(session, goodRows);
            session.run("CREATE VIEW written AS FROM winners");
        }
        stageWritten();
        return session.count("SELECT count(*) FROM written WHERE NOT gone");
    }

    private boolean needsWholeTimelines() {
        return mode == Mode.SNAPSHOT || transactions.history().isPresent();
    }

    private Merged append() {
        stage(transactions.rows(), "(FROM judged WHERE _broken IS NULL)");
        return new Merged(goodRows, 0, 0, 0, 0, 0, 0);
    }

    private void begin() {
        merge.defineWinners(session, goodRows);
        session.run("CREATE VIEW known AS SELECT *, false AS gone FROM " + storedRows()
                + transactions
                        .deletes()
                        .map(deletes -> " UNION ALL SELECT *, true FROM " + rowsOf(deletes, ""))
                        .orElse(""));
        if (storedRowCount() > 0) {
            // DuckDB misjudges the size of a scan with deletes, and would build its hash table from all of silver.
            session.joinsAsWritten();
        }
    }

    /** At least those that the batch bears on: the rows of its own keys, unless it is a snapshot. */
    private String storedRows() {
        Optional<KeyLookup> few = mode == Mode.SNAPSHOT
                ? Optional.empty()
                : KeyLookup.ofBatch(session, check.dataset(), transactions.rows());
        if (few.isEmpty()) {
            return rowsOf(transactions.rows(), "");
        }
        session.run("CREATE TABLE looked_up AS FROM "
                + named(
                        ParquetSql.scanWithPositions(
                                session, transactions.rows().baseFiles(), few),
                        ""));
        return "looked_up";
    }

    private boolean hasRowsLateForHistory() {
        return transactions.history().isPresent()
                && session.count("SELECT count(*) FROM known s JOIN merging w USING (%s) WHERE _broken IS NULL AND %s"
                                .formatted(timeline.key, timeline.isLate("w", "s")))
                        > 0;
    }

    /** @param fromStored whether the known rows stand in for the batches that are not given */
    private Merged decideAgain(List<Arrival> batches, Accepted accepted, boolean fromStored) {
        // A snapshot bears on the keys that it lacks, too.
        String affected = mode == Mode.SNAPSHOT ? "" : "SEMI JOIN winners USING (" + timeline.key + ")";
        session.run("CREATE TABLE stored AS FROM known " + affected);
        BronzeRows others = accepted.rowsOf(batches);
        judging.define("others", others, affected);
        // Of the other rows, the quarantine says which are orphans: only an admission may change that.
        session.run("""
                CREATE VIEW bearing AS
                SELECT %1$s, _broken FROM merging
                UNION ALL SELECT %1$s, coalesce(_broken, waiting) FROM %3$s ANTI JOIN merging USING (_batch_id, _row)
                LEFT JOIN (SELECT _batch_id, _row, [-1] AS waiting FROM %2$s) USING (_batch_id, _row)
                """.formatted(
                timeline.columns, ParquetSql.scan(session, accepted.rejected()), judging.forMerge("others", others)));
        String steps = timeline.steps("bearing", judging.keyIsUnreadable());
        defineVersions("(FROM %s %s%s)"
                .formatted(
                        steps, affected, fromStored ? " UNION ALL SELECT " + timeline.columns + " FROM stored" : ""));
        merge.again().forEach(session::run);
        transactions.history().ifPresent(history -> stageHistory(history, affected));
        return stageChanges();
    }

    /** With no late row, only the keys that change get new versions, and only their current ones end. */
    private void extendHistory(TableTransaction history) {
        String changed = "SEMI JOIN written USING (" + timeline.key + ")";
        defineVersions("""
                (SELECT %1$s FROM known %2$s
                 UNION ALL SELECT %1$s FROM merging %2$s WHERE _broken IS NULL
                 UNION ALL SELECT %1$s FROM written WHERE _row = 0)
                """.formatted(timeline.columns, changed));
        stageHistory(history, changed + " WHERE _valid_to IS NULL");
    }

    private void defineVersions(String steps) {
        session.run("CREATE TABLE versions AS FROM " + timeline.versions(steps));
    }

    /** @param affected picks the stored versions whose place {@code versions} takes */
    private void stageHistory(TableTransaction history, String affected) {
        session.run("CREATE TABLE was AS FROM " + rowsOf(history, ", _valid_from, _valid_to") + " " + affected);
        session.run("CREATE TABLE will AS FROM " + timeline.history("versions"));
        String differing = """
                (SELECT a.* FROM %s a ANTI JOIN %s b
                 ON a._batch_id = b._batch_id AND a._row = b._row AND a._valid_to IS NOT DISTINCT FROM b._valid_to)
                """;
        stage(history, differing.formatted("will", "was"));
        Staging.deletes(session, history, differing.formatted("was", "will"));
    }

    private Merged stageChanges() {
        stageWritten();
        long rewritten = session.count("SELECT count(*) FROM replaced WHERE NOT gone");
        if (rewritten > 0) {
            Staging.deletes(session, transactions.rows(), "(FROM replaced WHERE NOT gone)");
        }
        transactions.deletes().ifPresent(deletes -> Staging.deletes(session, deletes, "(FROM replaced WHERE gone)"));
        // Erased rows are counted apart, and the keys that they delete as removed.
        session.run("CREATE TABLE of_erased AS SELECT id FROM merging WHERE erased");
        long losers = session.count("SELECT count(*) FROM losers ANTI JOIN of_erased USING (id)");
        return session.list("""
                        SELECT count(*) FILTER (outcome = 'updated'), count(*) FILTER (outcome = 'deleted'),
                               count(*) FILTER (outcome = 'unchanged'), count(*) FILTER (outcome = 'superseded'),
                               count(*) FILTER (outcome = 'removed')
                        FROM (SELECT outcome FROM outcomes ANTI JOIN of_erased USING (id)
                              UNION ALL SELECT 'removed' FROM outcomes SEMI JOIN of_erased USING (id) WHERE outcome = 'deleted')
                        """, row -> {
                    long updated = row.getLong(1);
                    long deleted = row.getLong(2);
                    long unchanged = row.getLong(3);
                    long superseded = losers + row.getLong(4);
                    long inserted = goodRows - updated - deleted - unchanged - superseded;
                    return new Merged(inserted, updated, deleted, unchanged, superseded, row.getLong(5), rewritten);
                })
                .get(0);
    }

    private void stageWritten() {
        stage(transactions.rows(), "(FROM written WHERE NOT gone)");
        transactions.deletes().ifPresent(deletes -> stage(deletes, "(FROM written WHERE gone)"));
    }

    private void stage(TableTransaction transaction, String relation) {
        List<String> names = transaction.schema().columns().stream()
                .map(field -> Sql.name(field.name()))
                .toList();
        String values = check.eachColumn(i -> "v" + i + " AS " + names.get(i));
        String own = String.join(", ", names.subList(check.width(), names.size()));
        Staging.rows(session, transaction, "(SELECT %s, %s FROM %s)".formatted(values, own, relation));
    }

    private String rowsOf(TableTransaction table, String more) {
        return named(ParquetSql.scanWithPositions(session, table.baseFiles()), more);
    }

    /** By position, so that a user's column called _file or gone hides nothing. */
    private String named(String scan, String more) {
        return "(SELECT * FROM %s t(%s, _batch_id, _row%s, _file, _position))"
                .formatted(scan, check.eachColumn(i -> "v" + i), more);
    }
}
