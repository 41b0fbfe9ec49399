package dev.assay.tables;

/** What Assay records inside a snapshot's summary, so that it commits together with the rows. */
public enum Stamp {
    BATCH_ID("assay.batch-id"),
    IDEMPOTENCY_KEY("assay.idempotency-key"),
    /** In bronze: the {@code BronzeBatch}, as JSON. */
    BATCH("assay.batch"),
    /** In silver and its followers: the {@code Verdict} of an accepted batch, as JSON. */
    VERDICT("assay.verdict"),
    /** In bronze and silver: the {@code BatchSet} that the version is made of, as JSON. */
    BATCHES("assay.batches"),
    CONTRACT_VERSION("assay.contract-version"),
    /** On the snapshot that a rollback made: its {@code Restored}, as JSON. */
    ROLLBACK("assay.rollback"),
    /** In a model's table: the snapshot of each input, as JSON. */
    INPUTS("assay.inputs"),
    /** The same of those that its gates read, if they read any that its SQL does not. */
    RULE_INPUTS("assay.rule-inputs"),
    /** The same of every table that it was built from, however indirectly. */
    ORIGINS("assay.origins"),
    /** Its columns that carry personal data, as JSON, if it reads any. */
    PERSONAL_COLUMNS("assay.personal-columns"),
    /** On a version whose rows are what its SQL gives for its inputs: {@link #BUILT}, or {@link #REBUILT} on request. */
    BUILD("assay.build"),
    /** The rules about single rows that none of its rows breaks, as JSON. */
    RULES_KEPT("assay.rules-kept"),
    /** The engine that computed the rows, if that was not DuckDB. */
    ENGINE("assay.engine"),
    CONTRACT_SHA256("assay.contract-sha256"),
    SQL_SHA256("assay.sql-sha256");

    public static final String BUILT = "built";
    public static final String REBUILT = "rebuilt";

    private final String key;

    Stamp(String key) {
        this.key = key;
    }

    String key() {
        return key;
    }
}
