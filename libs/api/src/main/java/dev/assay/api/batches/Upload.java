package dev.assay.api.batches;

/** A file that has arrived whole and waits to become part of a batch. */
public record Upload(String uploadId, String name, long bytes, String sha256) {}
