package dev.assay.engine.duckdb;

/**
 * Finds the few keys that may come twice among many, by sorting their hashes, which needs far less memory than
 * grouping. A hash has 48 bits, in two parts: that is the most that DuckDB sorts as one machine word.
 *
 * @param key its columns, with commas between
 */
record KeyHashes(String key) {
    private static final int SORTED_ROW_BYTES = 16;

    /** A sort that fits in this much is left alone, and no sort is held to less. */
    private static final long LEAST_SORT_BYTES = 1_000_000_000;

    /**
     * Defines {@code repeated}: the hash of each row whose key hashes like an earlier one's. A large sort gets half of the
     * memory: the audit sorts while its batch's own database is still open, and spilling costs little.
     *
     * @param count how many rows there are, at most
     */
    void findRepeated(Session session, String rows, long count) {
        String sort = """
                CREATE TABLE repeated AS
                SELECT (high::UBIGINT << 16) + low AS key_hash
                FROM (SELECT (key_hash >> 16)::UINTEGER AS high, (key_hash & 65535)::USMALLINT AS low
                      FROM (SELECT %s AS key_hash FROM %s))
                QUALIFY high = lag(high) OVER (ORDER BY high, low) AND low = lag(low) OVER (ORDER BY high, low)
                """.formatted(hash(), rows);
        long needed = count * SORTED_ROW_BYTES;
        if (needed > LEAST_SORT_BYTES) {
            session.runWithin(Math.max(LEAST_SORT_BYTES, session.memoryBytes() / 2), sort);
        } else {
            session.run(sort);
        }
    }

    /** True of every row whose key repeats, and by chance of a few others. */
    String isRepeated() {
        return hash() + " IN (SELECT key_hash FROM repeated)";
    }

    private String hash() {
        return "(hash(" + key + ") >> 16)";
    }
}
