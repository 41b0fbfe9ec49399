package dev.assay.ingest.sources.folder;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path with a date in it, year first, such as {@code orders-2026-06-18.csv}.
 *
 * @param before the text before the date
 */
public record DatedName(String before, String date, String after) {
    private static final Pattern DATE = Pattern.compile(
            "(?<!\\d)(19|20)\\d\\d[-_./]?(0[1-9]|1[0-2])([-_./]?[0-3]\\d([T_ -]?[0-2]\\d([-:.]?[0-5]\\d){1,2})?)?(?!\\d)");

    public static Optional<DatedName> of(String name) {
        Matcher found = DATE.matcher(name);
        return found.find()
                ? Optional.of(
                        new DatedName(name.substring(0, found.start()), found.group(), name.substring(found.end())))
                : Optional.empty();
    }

    /** The same for all that differ only in their dates. */
    public String series() {
        return before + date.replaceAll("\\d", "0") + after;
    }
}
