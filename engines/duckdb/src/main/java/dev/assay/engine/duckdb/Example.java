package dev.assay.engine.duckdb;

import java.util.List;

/** A value that a test spells out, already known to fit its type. */
public sealed interface Example {
    Example NULL = new Null();

    record Null() implements Example {}

    /** @param canonical text that any engine casts to the type alike */
    record Scalar(String canonical) implements Example {}

    /** A list's items, a struct's or a row's fields in order, or a map's entries as pairs. */
    record Parts(List<Example> parts) implements Example {}
}
