package dev.assay.formats.input;

/** Why a file is refused, and the way out: the rest of a sentence that begins with the file's name. */
public final class Unreadable extends RuntimeException {
    public Unreadable(String predicate) {
        super(predicate);
    }

    public Unreadable(String predicate, Throwable cause) {
        super(predicate, cause);
    }

    /** For a file that no dataset's settings apply to. */
    public String withoutSettings() {
        return String.valueOf(getMessage()).replaceFirst(", or set the dataset's `.*", ".");
    }
}
