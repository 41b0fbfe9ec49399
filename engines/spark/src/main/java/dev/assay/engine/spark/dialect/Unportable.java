package dev.assay.engine.spark.dialect;

/** A user's SQL has something that would not mean the same on Spark. The message is a phrase that names it. */
public final class Unportable extends RuntimeException {
    private final int line;

    public Unportable(String what, int line) {
        super(what);
        this.line = line;
    }

    /** From 1; 0 if it is about the whole. */
    public int line() {
        return line;
    }
}
