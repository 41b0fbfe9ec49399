package dev.assay.ingest.sources.folder;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.sources.DropRoots;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists a drop folder. It writes nothing there, and follows no link within it. */
public record DropFolder(Place.Folder place, DropRoots roots) {
    /** With those of its subfolders, oldest first. */
    public List<DroppedFile> files() {
        return list(folder -> {
            List<DroppedFile> files = new ArrayList<>();
            gather(folder, folder, DropRoots.matcher(Objects.requireNonNullElse(place.pattern(), "*")), files);
            files.sort(Comparator.comparing(DroppedFile::modifiedAt).thenComparing(DroppedFile::location));
            return files;
        });
    }

    /** The files by batch: those below a subfolder that is marked complete together, and any other alone. */
    public List<Drop> drops(Drop.Waiting waiting) {
        List<DroppedFile> files = files();
        return list(top -> Drop.of(top, files, waiting));
    }

    /** The subfolders that are marked complete, in the order in which they are to be delivered. */
    public List<MarkedFolder> deliveries() {
        return list(MarkedFolder::allIn);
    }

    private interface Listing<T> {
        List<T> of(Path folder) throws IOException;
    }

    private <T> List<T> list(Listing<T> listing) {
        try {
            return listing.of(roots.follow(Path.of(place.path())));
        } catch (NoSuchFileException e) {
            throw new AssayException(
                    ErrorCode.SOURCE_UNREACHABLE,
                    "The folder " + place.path() + " does not exist. Make it or mount it.",
                    e);
        } catch (AccessDeniedException e) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED, "Assay may not read " + e.getFile() + ". Check its permissions.", e);
        } catch (IOException | DirectoryIteratorException e) {
            throw new AssayException(
                    ErrorCode.SOURCE_UNREACHABLE, place.path() + " cannot be listed as a folder (" + e + ").", e);
        }
    }

    /** Those that have been left alone for long enough, and that no process in sight has open for writing. */
    public List<DroppedFile> finished(List<DroppedFile> files, Instant now) {
        List<DroppedFile> settled =
                files.stream().filter(file -> !settlesAt(file).isAfter(now)).toList();
        Set<Path> open =
                OpenFiles.beingWritten(settled.stream().map(DroppedFile::path).collect(Collectors.toSet()));
        return settled.stream().filter(file -> !open.contains(file.path())).toList();
    }

    public Instant settlesAt(DroppedFile file) {
        return file.changedAt().plus(place.settle());
    }

    private static void gather(Path top, Path folder, PathMatcher wanted, List<DroppedFile> files) throws IOException {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
            for (Path child : children) {
                if (FileNames.isNoData(child)) {
                    continue;
                }
                try {
                    if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                        gather(top, child, wanted, files);
                    } else if (Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS)
                            && wanted.matches(child.getFileName())) {
                        files.add(DroppedFile.of(top, child));
                    }
                } catch (NoSuchFileException e) {
                    // It was moved while the folder was listed.
                }
            }
        }
    }
}
