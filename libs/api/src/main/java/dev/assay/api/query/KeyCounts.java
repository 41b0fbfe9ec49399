package dev.assay.api.query;

/** @param staleKeys those that silver shows with an older row, since their newest version is in quarantine */
public record KeyCounts(long staleKeys) {}
