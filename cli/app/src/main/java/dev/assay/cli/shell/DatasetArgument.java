package dev.assay.cli.shell;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code DATASET} or {@code DATASET@MAJOR}. */
public record DatasetArgument(String dataset, @Nullable Integer major) {
    private static final Pattern FORM = Pattern.compile("([^@]+)(?:@v?([0-9]{1,9}))?");

    public static DatasetArgument parse(String text) {
        Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches() || !TableName.isValidName(parts.group(1))) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "\"" + text + "\" is not a dataset. " + advice(text));
        }
        return new DatasetArgument(parts.group(1), parts.group(2) == null ? null : Integer.valueOf(parts.group(2)));
    }

    public DatasetMajor withMajor() {
        if (major == null) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Say which major, as in " + dataset + "@1. `assay contract list` shows them.");
        }
        return new DatasetMajor(dataset, major);
    }

    private static String advice(String text) {
        Optional<TableName> table = TableName.find(text);
        if (table.isEmpty() && text.matches("(?s).*[./].*")) {
            return "The dataset's name comes before any file, as in `assay load orders orders.csv`.";
        }
        return "Write its name alone, as in %1$s, or with a major, as in %1$s@2."
                .formatted(table.map(TableName::dataset).orElse("orders"));
    }
}
