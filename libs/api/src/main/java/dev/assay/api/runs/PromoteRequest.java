package dev.assay.api.runs;

/** The input of the workflow {@code Promote}: a batch that has landed. */
public record PromoteRequest(String dataset, long batchId) {}
