package dev.assay.ingest.sources.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The files of a drop folder that make one batch.
 *
 * @param marked its folder, if that is marked complete
 */
public record Drop(List<DroppedFile> files, State state, Optional<MarkedFolder> marked) {
    public enum State {
        PLAIN,
        /** A job is at work in its folder, which will be marked complete when that is done. */
        BEING_WRITTEN,
        /** It may be only a part of a snapshot. */
        UNMARKED,
        COMPLETE
    }

    /** Which files are no batch until their folder is marked, though no job is seen at work there. */
    public enum Waiting {
        NONE,
        /** Those that are named as parts, and all in subfolders once any of those is marked. */
        PARTS,
        SUBFOLDERS
    }

    /** Oldest first: by the date in their names if that is all in which they differ, and else by their times. */
    static List<Drop> of(Path top, List<DroppedFile> files, Waiting waiting) throws IOException {
        Map<Path, State> states = new HashMap<>();
        boolean allSubfolders = waiting == Waiting.SUBFOLDERS
                || files.stream()
                        .flatMap(file -> jobOf(top, file.path(), states).stream())
                        .anyMatch(job -> states.get(job) == State.COMPLETE);
        Map<Path, List<DroppedFile>> groups = new LinkedHashMap<>();
        for (DroppedFile file : files) {
            Path folder = Objects.requireNonNull(file.path().getParent());
            boolean waits = waiting != Waiting.NONE
                    && (FileNames.isPart(file.path()) || (allSubfolders && !folder.equals(top)));
            Optional<Path> job =
                    jobOf(top, file.path(), states).or(() -> Optional.of(folder).filter(any -> waits));
            if (job.isEmpty() || !FileNames.isEmptyPart(file.path())) {
                groups.computeIfAbsent(job.orElse(file.path()), any -> new ArrayList<>())
                        .add(file);
            }
        }
        List<Drop> drops = new ArrayList<>();
        for (Map.Entry<Path, List<DroppedFile>> group : groups.entrySet()) {
            State state = State.PLAIN;
            if (!group.getKey().equals(group.getValue().get(0).path())) {
                State found = states.computeIfAbsent(group.getKey(), Drop::stateOf);
                state = found == State.PLAIN ? State.UNMARKED : found;
            }
            drops.add(new Drop(
                    group.getValue().stream()
                            .sorted(Comparator.comparing(DroppedFile::location))
                            .toList(),
                    state,
                    state == State.COMPLETE ? MarkedFolder.at(top, group.getKey()) : Optional.empty()));
        }
        drops.sort(Comparator.comparing(Drop::modifiedAt));
        return DatedName.withSeriesInOrder(drops, Drop::name, drop -> seriesOf(drop.name()));
    }

    private static String seriesOf(String name) {
        return DatedName.of(name).map(DatedName::series).orElse(name);
    }

    /** Its folder's if that is marked, and else its first file's. */
    public String name() {
        return marked.map(MarkedFolder::name).orElseGet(() -> files.get(0).name());
    }

    /** Whether the names are the same, but for a date. */
    public boolean isNamedLike(String other) {
        return seriesOf(name()).equals(seriesOf(other));
    }

    /** The same files, with a marker that does not speak for them. */
    public Drop unmarked() {
        return new Drop(files, State.UNMARKED, Optional.empty());
    }

    public Instant modifiedAt() {
        return files.stream()
                .map(DroppedFile::modifiedAt)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The outermost subfolder above the file that one job writes. */
    private static Optional<Path> jobOf(Path top, Path file, Map<Path, State> states) {
        Path below = top.relativize(file);
        for (int depth = 1; depth < below.getNameCount(); depth++) {
            Path folder = top.resolve(below.subpath(0, depth));
            if (states.computeIfAbsent(folder, Drop::stateOf) != State.PLAIN) {
                return Optional.of(folder);
            }
        }
        return Optional.empty();
    }

    private static State stateOf(Path folder) {
        if (FileNames.isMarkedComplete(folder)) {
            return State.COMPLETE;
        }
        return Files.isDirectory(folder.resolve(FileNames.TEMPORARY)) ? State.BEING_WRITTEN : State.PLAIN;
    }
}
