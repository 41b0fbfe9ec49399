package dev.assay.api.freshness;

/** Whether a major holds a batch that it has judged. A reverted batch is neither accepted nor blocked. */
public record Standing(long batchId, boolean accepted, boolean blocked) {}
