package dev.assay.stack;

import com.fasterxml.jackson.core.JacksonException;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts a home's processes, knows them again in a later command, and stops them. */
final class ProcessTable {
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

    /**
     * The last start of a process. It outlives the process.
     *
     * @param folderKey tells the home from a copy of it, which must not claim the original's processes
     */
    record Entry(ProcessIdentity process, Origin origin, String folderKey, long logStart) {}

    private final Home home;

    ProcessTable(Home home) {
        this.home = home;
    }

    /** The logs are rotated for as long as any process runs. */
    void start(String name, Launch launch) throws IOException {
        if (running(LogRotation.NAME).isEmpty()) {
            spawn(LogRotation.NAME, LogRotation.launch(home));
        }
        spawn(name, launch);
    }

    private void spawn(String name, Launch launch) throws IOException {
        long logStart = LogTail.fromNow(home.log(name)).start();
        Disk.deleteTree(home.scratch(name));
        Files.createDirectories(home.scratch(name));
        Command command = launch.preparation().prepare();
        Process process =
                new Command(Platform.detached(command.words()), command.variables()).start(home.root(), home.log(name));
        try {
            ProcessIdentity identity =
                    ProcessIdentity.of(process.pid()).orElse(new ProcessIdentity(process.pid(), "died at once"));
            Disk.writePrivately(file(name), Json.write(new Entry(identity, launch.origin(), folderKey(), logStart)));
        } catch (IOException e) {
            // Unrecorded, it could never be stopped.
            process.destroy();
            throw e;
        }
    }

    boolean knows(String name) {
        return Files.exists(file(name));
    }

    Optional<Entry> last(String name) throws IOException {
        if (!Files.isRegularFile(file(name))) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(Json.MAPPER.readValue(file(name).toFile(), Entry.class))
                    .filter(entry -> entry.process() != null);
        } catch (JacksonException e) {
            // A damaged record proves nothing about any process.
            return Optional.empty();
        }
    }

    Optional<Origin> origin(String name) throws IOException {
        return last(name).map(Entry::origin);
    }

    Optional<ProcessIdentity> running(String name) throws IOException {
        Optional<Entry> entry = last(name);
        if (entry.isEmpty() || !folderKey().equals(entry.get().folderKey())) {
            return Optional.empty();
        }
        return entry.map(Entry::process).filter(ProcessIdentity::isAlive);
    }

    LogTail logOfLastRun(String name) throws IOException {
        return new LogTail(home.log(name), last(name).map(Entry::logStart).orElse(0L));
    }

    void forget(String name) throws IOException {
        Files.deleteIfExists(file(name));
    }

    /** Asks the members to end, all at once, and kills those that take too long. Returns the names of those that ran. */
    List<String> stop(List<? extends Member> members) throws IOException {
        record Stopping(String name, ProcessIdentity process) {}
        List<Stopping> stopping = new ArrayList<>();
        for (Member member : members) {
            running(member.name()).ifPresent(process -> {
                ProcessHandle.of(process.pid()).ifPresent(member::askToStop);
                stopping.add(new Stopping(member.name(), process));
            });
        }
        long deadline = deadline(GRACE);
        for (Stopping each : stopping) {
            if (!ends(each.process(), deadline)) {
                ProcessHandle.of(each.process().pid()).ifPresent(ProcessHandle::destroyForcibly);
                if (!ends(each.process(), deadline(GRACE))) {
                    throw new AssayException(
                            ErrorCode.STACK_FAILED,
                            "Could not stop %s (process %d). Run assay down as the user who started it."
                                    .formatted(each.name(), each.process().pid()));
                }
            }
        }
        stopRotationIfAlone();
        return stopping.stream().map(Stopping::name).toList();
    }

    private void stopRotationIfAlone() throws IOException {
        for (Path record : Folders.children(home.processRecords())) {
            String name = record.getFileName().toString().replaceFirst("\\.json$", "");
            if (!name.equals(LogRotation.NAME) && running(name).isPresent()) {
                return;
            }
        }
        running(LogRotation.NAME).ifPresent(rotation -> {
            ProcessHandle.of(rotation.pid()).ifPresent(ProcessHandle::destroyForcibly);
            boolean unused = ends(rotation, deadline(GRACE));
        });
    }

    static long deadline(Duration limit) {
        return System.nanoTime() + limit.toNanos();
    }

    /** Sleeps a moment, and says whether there is time left. */
    static boolean pauseBefore(long deadline) {
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            throw Command.interrupted(e);
        }
        return System.nanoTime() - deadline < 0;
    }

    private static boolean ends(ProcessIdentity process, long deadline) {
        while (process.isAlive()) {
            if (!pauseBefore(deadline)) {
                return !process.isAlive();
            }
        }
        return true;
    }

    private String folderKey() throws IOException {
        return String.valueOf(Files.readAttributes(home.processRecords(), BasicFileAttributes.class)
                .fileKey());
    }

    private Path file(String name) {
        return home.processRecords().resolve(name + ".json");
    }
}
