package dev.assay.api.privacy;

import java.util.List;

/** @param runs one for each person on the list who was back; any other only gets a tombstone, if they have none */
public record Replayed(int erasures, List<String> runs) {}
