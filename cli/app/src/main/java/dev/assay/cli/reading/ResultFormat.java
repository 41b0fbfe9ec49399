package dev.assay.cli.reading;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

public enum ResultFormat {
    TABLE("txt"),
    CSV("csv"),
    JSON("json"),
    PARQUET("parquet"),
    XLSX("xlsx");

    private final String extension;

    ResultFormat(String extension) {
        this.extension = extension;
    }

    static Optional<ResultFormat> of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> name.endsWith("." + format.extension))
                .findFirst();
    }

    boolean isBinary() {
        return this == PARQUET || this == XLSX;
    }

    String extension() {
        return extension;
    }
}
