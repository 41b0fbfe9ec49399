package dev.assay.core;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The columns that Assay adds to tables, and the rule by which two spellings name one column. */
public final class ColumnNames {
    public static final String BATCH_ID = "_batch_id";
    public static final String ROW = "_row";
    public static final String INGESTED_AT = "_ingested_at";
    public static final String SOURCE = "_source";
    /** The text of a line that could not be split into the header's cells; NULL for every other row. */
    public static final String RAW = "_raw";

    /** In bronze, why such a line could not be split. */
    public static final String RAW_REASON = "_raw_reason";

    /** In bronze, the row's cells that its file itself calls a number, date or time. */
    public static final String TYPED = "_typed";

    /** In bronze, the {@link Operation} of a captured change; NULL for any other row. */
    public static final String OPERATION = "_assay_op";

    public static final String REASONS = "_reasons";

    public static final String VALID_FROM = "_valid_from";
    public static final String VALID_TO = "_valid_to";

    private static final List<String> RESERVED = List.of(
            BATCH_ID, ROW, INGESTED_AT, SOURCE, RAW, RAW_REASON, TYPED, OPERATION, REASONS, VALID_FROM, VALID_TO);
    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\v_-]+");
    private static final Pattern OUTER_SPACE = Pattern.compile("^[\\h\\v]+|[\\h\\v]+$");

    private ColumnNames() {}

    /** Equal for names that differ only in letter case, or in spaces, hyphens and underscores between words. */
    public static String matchKey(String name) {
        String composed = Normalizer.normalize(trim(name), Normalizer.Form.NFC);
        return SEPARATORS.matcher(composed).replaceAll("_").toLowerCase(Locale.ROOT);
    }

    public static String trim(String name) {
        return OUTER_SPACE.matcher(name).replaceAll("");
    }

    /** What a file's column is called in a table. */
    public static String ofFile(String name) {
        return isReserved(name) ? name + "_in_file" : name;
    }

    public static boolean isReserved(String name) {
        return RESERVED.contains(matchKey(name));
    }
}
