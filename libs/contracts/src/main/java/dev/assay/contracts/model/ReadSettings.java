package dev.assay.contracts.model;

import dev.assay.core.Json;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's files are read; null leaves a choice to detection.
 *
 * @param delimiter one ASCII character, neither a quote nor a line end
 * @param encoding the name of a charset that the JDK has
 * @param nullValues texts that mean NULL, beside the unquoted empty cell
 * @param headerRow from 1
 */
public record ReadSettings(
        @Nullable Character delimiter,
        @Nullable String encoding,
        List<String> nullValues,
        @Nullable Integer headerRow,
        @Nullable String sheet,
        @Nullable Character decimalSeparator) {
    public static final ReadSettings DEFAULTS = new ReadSettings(null, null, List.of(), null, null, null);

    /** Equal for settings that make the same bronze of a file. */
    public String fingerprint() {
        return Json.write(Arrays.asList(delimiter, encoding, headerRow, sheet));
    }
}
