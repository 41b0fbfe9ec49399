package dev.assay.dbt.translate;

/** One model, test or source cannot come along. The message says why, for the report. */
public final class Unconvertible extends RuntimeException {
    public Unconvertible(String why) {
        super(why);
    }

    public Unconvertible(String why, Throwable cause) {
        super(why, cause);
    }

    public String why() {
        return String.valueOf(getMessage());
    }
}
