package dev.assay.api.privacy;

/** Someone, by the id that a column with this kind of {@code subject} has for them. It is never stored or logged. */
public record Person(String kind, String id) {
    @Override
    public String toString() {
        return "a " + kind;
    }
}
