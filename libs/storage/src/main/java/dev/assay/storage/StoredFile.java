package dev.assay.storage;

import java.time.Instant;

public record StoredFile(String location, long bytes, Instant modified) {}
