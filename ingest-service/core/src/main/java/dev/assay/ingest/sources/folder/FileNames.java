package dev.assay.ingest.sources.folder;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** What copying programs, browsers, office suites and Hadoop leave beside the data. */
final class FileNames {
    static final String SUCCESS = "_SUCCESS";
    static final String TEMPORARY = "_temporary";

    private static final Pattern UNFINISHED =
            Pattern.compile("(?is).*\\.(tmp|temp|part|partial|filepart|crdownload|download|_COPYING_)");
    private static final Pattern NO_DATA =
            Pattern.compile("(?is)[._~].*|.*(\\.(swp|lock|done|crc)|~)|thumbs\\.db|desktop\\.ini|lost\\+found");

    private FileNames() {}

    static boolean isNoData(Path path) {
        return NO_DATA.matcher(of(path)).matches() || isUnfinished(path);
    }

    static boolean isUnfinished(Path path) {
        return of(path).equals(TEMPORARY) || UNFINISHED.matcher(of(path)).matches();
    }

    /** As Spark, Hadoop and Arrow name the files of one job. */
    static boolean isPart(Path file) {
        return of(file).startsWith("part-");
    }

    /** Spark writes a part of no bytes for a task that had no rows. */
    static boolean isEmptyPart(Path file) {
        return isPart(file) && file.toFile().isFile() && file.toFile().length() == 0;
    }

    static boolean isMarkedComplete(Path folder) {
        return Files.isRegularFile(folder.resolve(SUCCESS), LinkOption.NOFOLLOW_LINKS);
    }

    static String of(Path path) {
        return String.valueOf(path.getFileName());
    }
}
