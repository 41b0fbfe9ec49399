package dev.assay.core;

/**
 * Something to tell the author of a contract or a model.
 *
 * @param line from 1; 0 when it is about the whole file
 */
public record Finding(Severity severity, String file, int line, String message) {
    public enum Severity implements Labelled {
        /** The file cannot be used. */
        ERROR,
        WARNING,
        /** The file declares something that Assay does not enforce. */
        NOT_ENFORCED
    }

    public static Finding error(String file, int line, String message) {
        return new Finding(Severity.ERROR, file, line, message);
    }

    public boolean refuses() {
        return severity == Severity.ERROR;
    }

    @Override
    public String toString() {
        return file + (line > 0 ? ":" + line : "") + ": " + severity.label().replace('_', ' ') + ": " + message;
    }
}
