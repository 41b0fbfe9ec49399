package dev.assay.stored;

/** Says which key of a stored value is wrong, and how. It never quotes the value, which may be personal. */
public final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Malformed(String what) {
        super(what);
    }
}
