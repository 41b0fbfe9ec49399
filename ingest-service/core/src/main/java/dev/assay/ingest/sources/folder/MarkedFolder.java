package dev.assay.ingest.sources.folder;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A subfolder of a source of deliveries that holds {@code _SUCCESS}, as it was when it was listed.
 *
 * @param top the source's folder
 */
public record MarkedFolder(Path top, Path path, DroppedFile marker) {
    private static final Pattern DATED = Pattern.compile("(?s)\\D*(19|20)\\d\\d.*");

    /** By their markers' times, and those that are dated alike by name. */
    static List<MarkedFolder> allIn(Path top) throws IOException {
        List<MarkedFolder> found = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(top)) {
            for (Path child : children) {
                if (!FileNames.isNoData(child)
                        && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)
                        && FileNames.isMarkedComplete(child)) {
                    at(top, child).ifPresent(found::add);
                }
            }
        }
        found.sort(Comparator.comparing((MarkedFolder folder) -> folder.marker.modifiedAt())
                .thenComparing(MarkedFolder::name));
        return DatedName.withSeriesInOrder(found, MarkedFolder::name, folder -> seriesOf(folder.name()));
    }

    /** Empty if it was moved while the folder was listed. */
    static Optional<MarkedFolder> at(Path top, Path path) throws IOException {
        try {
            return Optional.of(new MarkedFolder(top, path, DroppedFile.of(top, path.resolve(FileNames.SUCCESS))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Whether the names alone say which of the two is the newer. */
    public boolean isDatedLike(String other) {
        return !name().equals(other) && seriesOf(name()).equals(seriesOf(other));
    }

    private static String seriesOf(String name) {
        return DATED.matcher(name).matches() ? name.replaceAll("\\d", "0") : name;
    }

    public String name() {
        return path.equals(top) ? "." : marker.name().substring(0, marker.name().lastIndexOf('/'));
    }

    /** Hidden and unfinished ones too, since any of them shows that a writer is at work. Empty if it is changing. */
    public List<DroppedFile> everyFile() {
        try (Stream<Path> paths = Files.walk(path)) {
            List<DroppedFile> files = new ArrayList<>();
            for (Path file : paths.filter(each -> Files.isRegularFile(each, LinkOption.NOFOLLOW_LINKS))
                    .sorted()
                    .toList()) {
                files.add(DroppedFile.of(top, file));
            }
            return files;
        } catch (IOException e) {
            return unlisted(e);
        } catch (UncheckedIOException e) {
            return unlisted(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Differs once a file that may hold data has come, gone or been written again. */
    public String contentId(List<DroppedFile> everyFile) {
        return Sha256.of(marker.location()
                + everyFile.stream()
                        .filter(file -> !FileNames.isNoData(file.path()))
                        .map(DroppedFile::id)
                        .collect(Collectors.joining(" ", " ", "")));
    }

    private List<DroppedFile> unlisted(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return List.of();
        }
        throw new AssayException(
                ErrorCode.SOURCE_FAILED, path + " cannot be listed (" + cause + "). Check its permissions.", cause);
    }
}
