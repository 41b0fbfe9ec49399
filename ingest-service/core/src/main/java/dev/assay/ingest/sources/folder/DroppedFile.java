package dev.assay.ingest.sources.folder;

import dev.assay.core.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/**
 * A file as it was when its folder was listed.
 *
 * @param location below the folder, percent-encoded, so that it is the same under every locale
 * @param changedAt when it was last written, renamed or touched
 */
public record DroppedFile(Path path, String location, long bytes, Instant modifiedAt, Instant changedAt) {

    static DroppedFile of(Path folder, Path path) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return new DroppedFile(
                path,
                path.toUri().getRawPath().substring(folder.toUri().getRawPath().length()),
                attributes.size(),
                attributes.lastModifiedTime().toInstant(),
                changeTime(path));
    }

    public String name() {
        return URI.create("/" + location).getPath().substring(1).replaceAll("\\p{Cntrl}", "?");
    }

    /** Differs for a file that is written again under the same name. */
    public String id() {
        return Sha256.of(location + " " + bytes + " " + modifiedAt);
    }

    public void copyTo(OutputStream out) throws IOException {
        try (InputStream in = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS)) {
            in.transferTo(out);
        }
    }

    /** Whether nothing has touched it since it was listed. */
    public boolean isUnchanged() {
        try {
            return Files.size(path) == bytes && changeTime(path).equals(changedAt);
        } catch (IOException gone) {
            return false;
        }
    }

    /** A copy may carry its original's time of modification, but never its time of change. */
    private static Instant changeTime(Path path) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return ((FileTime)
                        Files.getAttribute(path, unix ? "unix:ctime" : "lastModifiedTime", LinkOption.NOFOLLOW_LINKS))
                .toInstant();
    }
}
