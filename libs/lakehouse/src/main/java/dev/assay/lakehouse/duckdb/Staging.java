package dev.assay.lakehouse.duckdb;

import dev.assay.lakehouse.tables.TableDraft;

/** Writes rows and position deletes into a draft, in the partitions of its table. */
final class Staging {
    private Staging() {}

    /** @param relation what may follow {@code FROM}, with every column of the draft's schema */
    static void rows(Session session, TableDraft draft, String relation) {
        draft.stageRows(folder -> session.run(ParquetSql.write(relation, draft.schema(), folder)));
    }

    /**
     * @param positions a table or a query in brackets, with {@code _file} and {@code _position} as {@link
     *     ParquetSql#scanWithPositions} gives them for the draft's base files
     */
    static void deletes(Session session, TableDraft draft, String positions) {
        draft.stagePositionDeletes(
                folder -> session.run(ParquetSql.writePositionDeletes(positions, draft.baseFiles(), folder)));
    }
}
