package dev.assay.contracts.document;

/** A document that cannot be read any further. */
final class Malformed extends RuntimeException {
    private final int line;

    Malformed(int line, String message) {
        super(message);
        this.line = line;
    }

    void report(Findings findings) {
        findings.error(line, String.valueOf(getMessage()));
    }
}
