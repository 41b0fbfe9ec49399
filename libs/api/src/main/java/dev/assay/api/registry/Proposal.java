package dev.assay.api.registry;

/** A contract that is not published, to be tried on the rows that one major of one of its datasets holds. */
public record Proposal(String source, String dataset, int heldByMajor) {}
