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
import java.util.Optional;

/**
 * The files of a drop folder that make one batch.
 *
 * @param isBeingWritten whether a job is at work in its subfolder, which will be marked complete when that is done
 * @param marked its subfolder, if that is marked complete
 */
public record Drop(List<DroppedFile> files, boolean isBeingWritten, Optional<MarkedFolder> marked) {
    private enum State {
        PLAIN,
        BEING_WRITTEN,
        COMPLETE
    }

    /** Oldest first. */
    static List<Drop> of(Path top, List<DroppedFile> files) throws IOException {
        Map<Path, State> states = new HashMap<>();
        Map<Path, List<DroppedFile>> groups = new LinkedHashMap<>();
        for (DroppedFile file : files) {
            Optional<Path> job = jobOf(top, file.path(), states);
            if (job.isEmpty() || !FileNames.isEmptyPart(file.path())) {
                groups.computeIfAbsent(job.orElse(file.path()), any -> new ArrayList<>())
                        .add(file);
            }
        }
        List<Drop> drops = new ArrayList<>();
        for (Map.Entry<Path, List<DroppedFile>> group : groups.entrySet()) {
            State state = states.getOrDefault(group.getKey(), State.PLAIN);
            drops.add(new Drop(
                    group.getValue().stream()
                            .sorted(Comparator.comparing(DroppedFile::location))
                            .toList(),
                    state == State.BEING_WRITTEN,
                    state == State.COMPLETE ? MarkedFolder.at(top, group.getKey()) : Optional.empty()));
        }
        drops.sort(Comparator.comparing(Drop::modifiedAt));
        return drops;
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
