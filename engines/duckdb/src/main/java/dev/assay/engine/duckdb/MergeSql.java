package dev.assay.engine.duckdb;

import java.util.List;

/**
 * Works out what the rows of {@code merging} change in the keys that are {@code known}. Each way of doing so defines
 * {@code outcomes} (how many winners had each, and how many keys were {@code removed}), {@code replaced} (the known rows
 * that give way) and {@code written}.
 */
record MergeSql(TimelineSql timeline) {
    /** Defines {@code winners}: the good rows, one for each key. */
    void defineWinners(Session session, long goodRows) {
        String good = "SELECT id, " + timeline.columns + " FROM merging WHERE _broken IS NULL";
        KeyHashes hashes = new KeyHashes(timeline.key);
        // Most keys come once. Finding the others by hash and ranking only those is several times faster.
        hashes.findRepeated(session, "(FROM merging WHERE _broken IS NULL)", goodRows);
        session.run("CREATE TABLE rivals AS %s AND %s".formatted(good, hashes.isRepeated()));
        session.run("CREATE TABLE losers AS SELECT id FROM rivals ANTI JOIN (FROM %s WHERE latest) USING (id)"
                .formatted(timeline.versions("rivals")));
        session.run("CREATE VIEW winners AS SELECT * FROM (%s) ANTI JOIN losers USING (id)".formatted(good));
    }

    /**
     * For a batch later than all that silver has taken, where a key's known row is all that its winner has to beat.
     *
     * @param removes whether keys that the batch lacks are deleted
     * @param keyed {@code known}, or as much of it as has the batch's keys and their sequence
     */
    List<String> inTurn(long batchId, boolean removes, String keyed) {
        return List.of(
                met(keyed),
                """
                CREATE TABLE matched AS
                SELECT id, _file, _position, gone, NOT (same OR late) AS changed,
                       CASE WHEN same OR (deletes AND gone) THEN 'unchanged' WHEN late THEN 'superseded'
                            WHEN deletes THEN 'deleted' WHEN gone THEN 'inserted' ELSE 'updated' END AS outcome
                FROM met
                """,
                "CREATE TABLE lacking AS SELECT %1$s, _file, _position FROM known ANTI JOIN merging USING (%1$s) WHERE %2$s"
                        .formatted(timeline.key, removes),
                """
                CREATE VIEW outcomes AS
                SELECT id, outcome FROM matched UNION ALL SELECT NULL, 'removed' FROM lacking
                UNION ALL SELECT id, 'unchanged' FROM (FROM winners WHERE gone) ANTI JOIN matched USING (id)
                """,
                """
                CREATE VIEW replaced AS
                SELECT _file, _position, gone FROM matched WHERE changed
                UNION ALL SELECT _file, _position, false FROM lacking
                """,
                """
                CREATE VIEW written AS
                SELECT %s FROM winners ANTI JOIN (SELECT id FROM matched WHERE NOT changed) USING (id)
                UNION ALL SELECT %s FROM lacking
                """.formatted(timeline.columns, timeline.removal(Long.toString(batchId))));
    }

    /** For keys that are decided again: {@code stored} has their known rows, and {@code versions} all that bears on them. */
    List<String> again() {
        String origin = timeline.key + ", _batch_id, _row, gone";
        return List.of(
                "CREATE VIEW targets AS FROM versions WHERE latest",
                """
                CREATE VIEW outcomes AS
                SELECT w.id,
                       CASE WHEN s.gone IS FALSE AND t.gone THEN 'deleted'
                            WHEN s.gone IS NOT FALSE AND NOT t.gone THEN 'inserted'
                            WHEN NOT t.gone AND NOT %1$s THEN 'updated'
                            WHEN %2$s OR (w.gone AND t.gone) THEN 'unchanged' ELSE 'superseded' END AS outcome
                FROM winners w JOIN targets t USING (%3$s) LEFT JOIN stored s USING (%3$s)
                UNION ALL SELECT NULL, 'removed'
                FROM (FROM stored WHERE NOT gone) SEMI JOIN (FROM targets WHERE gone) USING (%3$s)
                ANTI JOIN winners USING (%3$s)
                """.formatted(timeline.same("t", "s"), timeline.same("w", "t"), timeline.key),
                "CREATE VIEW replaced AS FROM stored ANTI JOIN targets USING (%s)".formatted(origin),
                "CREATE VIEW written AS FROM targets ANTI JOIN stored USING (%s)".formatted(origin));
    }

    /** Defines {@code met}: each winner beside its key's known row. Silver's other columns are read only for a tie. */
    private String met(String keyed) {
        String meeting =
                "SELECT w.id, s._file, s._position, s.gone, w.gone AS deletes, %s AS late, %s AS same FROM %s s JOIN winners w USING (%s)";
        String late = timeline.isLate("w", "s");
        return timeline.tied("w", "s")
                .map(tied -> """
                        CREATE TABLE sequenced AS %s;
                        CREATE TABLE tied AS FROM winners SEMI JOIN (SELECT id FROM sequenced WHERE same) USING (id);
                        CREATE TABLE alike AS SELECT w.id FROM known s JOIN tied w USING (%s) WHERE %s;
                        CREATE VIEW met AS SELECT * REPLACE (id IN (FROM alike) AS same) FROM sequenced
                        """.formatted(
                        meeting.formatted(late, tied, keyed, timeline.key), timeline.key, timeline.same("w", "s")))
                .orElseGet(() -> "CREATE VIEW met AS "
                        + meeting.formatted(late, timeline.same("w", "s"), "known", timeline.key));
    }
}
