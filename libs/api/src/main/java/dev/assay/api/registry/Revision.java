package dev.assay.api.registry;

/** @param number rises with every change to the registry */
public record Revision(long number) {}
