package dev.assay.cli.reading;

public enum ResultFormat {
    TABLE,
    CSV,
    JSON
}
