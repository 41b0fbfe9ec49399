package dev.assay.dbt.translate;

/** One model, test or source cannot come along. The message says why, for the report. */
public sealed class Unconvertible extends RuntimeException {
    /** The fault is in another table. */
    public static final class ByItsInput extends Unconvertible {
        public ByItsInput(String input) {
            super("It reads " + input + ", which was not converted.");
        }
    }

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
