package dev.assay.engine.duckdb;

/**
 * Finds the few keys that may come twice among many, by sorting their hashes, which needs far less memory than
 * grouping. A hash has 48 bits, in two parts: that is the most that DuckDB sorts as one machine word.
 *
 * @param key its columns, with commas between
 */
record KeyHashes(String key) {
    /** The hash of each row whose key hashes like an earlier one's. */
    String repeatedIn(String rows) {
        return """
                (SELECT (high::UBIGINT << 16) + low AS key_hash
                 FROM (SELECT (key_hash >> 16)::UINTEGER AS high, (key_hash & 65535)::USMALLINT AS low
                       FROM (SELECT %s AS key_hash FROM %s))
                 QUALIFY high = lag(high) OVER (ORDER BY high, low) AND low = lag(low) OVER (ORDER BY high, low))
                """.formatted(hash(), rows);
    }

    /** True of every row whose key repeats, and by chance of a few others. */
    String isAmong(String repeated) {
        return hash() + " IN (SELECT key_hash FROM " + repeated + ")";
    }

    private String hash() {
        return "(hash(" + key + ") >> 16)";
    }
}
