package dev.assay.contracts.document;

/** A document that cannot be read any further. */
final class Malformed extends RuntimeException {
    private final int line;

    Malformed(int line, String message) {
        super(message);
        this.line = line;
    }

    static Malformed emptyFile() {
        return new Malformed(0, "The file is empty. `assay contract infer` drafts a contract from data.");
    }

    void report(Findings findings) {
        findings.error(line, String.valueOf(getMessage()));
    }
}
