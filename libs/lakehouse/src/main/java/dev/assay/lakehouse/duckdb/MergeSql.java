package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.lakehouse.tables.PlannedFiles;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Decides which version of each key silver holds. It works on the table {@code checked} that {@link CheckSql} gives.
 *
 * <p>The values that win are those of the greatest (sequence, batch, row). The row that silver names as their origin is
 * the first to have brought them, counting only each batch's own winner.
 */
final class MergeSql {
    private final CheckSql check;
    private final boolean keyed;
    private final List<String> key;
    private final List<String> sequence;
    private final String columns;

    MergeSql(Dataset dataset, CheckSql check) {
        this.check = check;
        this.keyed = dataset.load().mode() != LoadSettings.Mode.APPEND;
        this.key = dataset.key().stream().map(check::valueOf).toList();
        String sequenceBy = dataset.load().sequenceBy();
        this.sequence = sequenceBy == null ? List.of() : List.of(check.valueOf(sequenceBy));
        this.columns = check.eachColumn(i -> "v" + i) + ", _batch_id, _row";
    }

    boolean keyed() {
        return keyed;
    }

    /** Defines {@code winners}: the good rows, one for each key, each with an {@code id}. */
    List<String> winners() {
        String good = "SELECT rowid AS id, " + columns + " FROM checked WHERE _broken IS NULL";
        if (!keyed) {
            return List.of("CREATE VIEW winners AS " + good);
        }
        String keyHash = "hash(" + String.join(", ", key) + ")";
        // Most keys come once. Finding the others by hash and ranking only those is several times faster.
        return List.of(
                """
                CREATE TABLE repeated AS
                SELECT %s AS key_hash FROM checked WHERE _broken IS NULL GROUP BY ALL HAVING count(*) > 1
                """.formatted(keyHash),
                "CREATE TABLE rivals AS %s AND %s IN (SELECT key_hash FROM repeated)".formatted(good, keyHash),
                "CREATE TABLE losers AS SELECT id FROM rivals ANTI JOIN %s USING (id)".formatted(origins("rivals")),
                "CREATE VIEW winners AS SELECT * FROM (%s) ANTI JOIN losers USING (id)".formatted(good));
    }

    /**
     * For a batch later than all that silver has taken. Defines {@code matched}, with an {@code outcome} for each
     * winner whose key is stored and whether the stored row is {@code rewritten}; and {@code written}, the rows to add.
     */
    List<String> inTurn(PlannedFiles silver) {
        String notOlder = sequence.stream()
                .map(each -> "w." + each + " >= s." + each)
                .findFirst()
                .orElse("true");
        return List.of("""
                CREATE TABLE matched AS
                SELECT *, outcome = 'updated' AS rewritten
                FROM (SELECT w.id, s._file, s._position,
                             CASE WHEN %s THEN 'unchanged' WHEN %s THEN 'updated' ELSE 'superseded' END AS outcome
                      FROM %s s JOIN winners w USING (%s))
                """.formatted(same("w", "s"), notOlder, stored(silver), String.join(", ", key)), """
                CREATE VIEW written AS
                SELECT * FROM winners ANTI JOIN (SELECT id FROM matched WHERE NOT rewritten) USING (id)
                """);
    }

    /**
     * The same for a batch out of turn. A stored row says nothing of later batches that left it unchanged, so these
     * keys are decided again. Earlier batches need no second look: the stored row is all that they can have left.
     */
    List<String> outOfTurn(PlannedFiles silver, String laterChecked) {
        String using = String.join(", ", key);
        return List.of(
                "CREATE TABLE stored AS SELECT * FROM %s SEMI JOIN winners USING (%s)".formatted(stored(silver), using),
                """
                CREATE TABLE timeline AS
                SELECT %1$s FROM winners SEMI JOIN stored USING (%2$s)
                UNION ALL SELECT %1$s FROM stored
                UNION ALL SELECT %1$s FROM (%3$s) SEMI JOIN stored USING (%2$s) WHERE _broken IS NULL
                """.formatted(columns, using, laterChecked),
                "CREATE TABLE targets AS " + origins("timeline"),
                """
                CREATE TABLE matched AS
                SELECT w.id, s._file, s._position,
                       CASE WHEN NOT %s THEN 'updated' WHEN %s THEN 'unchanged' ELSE 'superseded' END AS outcome,
                       (t._batch_id, t._row) <> (s._batch_id, s._row) AS rewritten
                FROM winners w JOIN stored s USING (%s) JOIN targets t USING (%s)
                """.formatted(same("t", "s"), same("w", "t"), using, using),
                """
                CREATE VIEW written AS
                SELECT %1$s FROM winners ANTI JOIN matched USING (id)
                UNION ALL SELECT %1$s FROM targets ANTI JOIN stored USING (_batch_id, _row)
                """.formatted(columns));
    }

    /** One of the relations above, with the contract's names for its columns. */
    String asSilver(String relation) {
        return "(SELECT %s, _batch_id, _row FROM %s)"
                .formatted(
                        check.eachColumn(
                                i -> "v" + i + " AS " + Sql.name(check.column(i).name())),
                        relation);
    }

    /** For each key among the candidates, the row that first brought the winning values. */
    private String origins(String candidates) {
        String keys = String.join(", ", key);
        String values = "row(" + check.eachColumn(i -> "v" + i) + ")";
        return """
                (WITH each_batch AS (
                     SELECT * FROM %s QUALIFY row_number() OVER (PARTITION BY %s, _batch_id ORDER BY %s) = 1),
                 changes AS (
                     SELECT * FROM each_batch
                     QUALIFY %s IS DISTINCT FROM lead(%s) OVER (PARTITION BY %s ORDER BY %s))
                 SELECT * FROM changes QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) = 1)
                """.formatted(
                candidates, keys, greatestFirst(), values, values, keys, greatestFirst(), keys, greatestFirst());
    }

    private String greatestFirst() {
        return sequence.stream().map(each -> each + " DESC, ").collect(Collectors.joining())
                + "_batch_id DESC, _row DESC";
    }

    private String stored(PlannedFiles silver) {
        // By position, so that a user's column named _file or _position hides nothing.
        return "(SELECT * FROM %s silver(%s, _file, _position))"
                .formatted(ParquetSql.scanWithPositions(silver), columns);
    }

    private String same(String left, String right) {
        return "(row(%s) IS NOT DISTINCT FROM row(%s))"
                .formatted(check.eachColumn(i -> left + ".v" + i), check.eachColumn(i -> right + ".v" + i));
    }
}
