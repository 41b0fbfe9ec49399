package dev.assay.stack;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** A process id with the moment of its birth, which tells it from any later process that gets the same id. */
record ProcessIdentity(long pid, String birth) {
    // Places in /proc/PID/stat, counted from the field after the program's name.
    private static final int STATE = 0;
    private static final int THREADS = 17;
    private static final int START_TICKS = 19;

    /** Empty if no such process runs. */
    static Optional<ProcessIdentity> of(long pid) {
        Optional<String> birth = Platform.LINUX
                ? birthOnLinux(pid)
                : ProcessHandle.of(pid)
                        .flatMap(process -> process.info().startInstant())
                        .map(Instant::toString);
        return birth.map(moment -> new ProcessIdentity(pid, moment));
    }

    boolean isAlive() {
        return of(pid).filter(this::equals).isPresent();
    }

    /** The JDK takes a zombie for alive, and its start times move when the clock is set; the kernel's ticks don't. */
    private static Optional<String> birthOnLinux(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            // Until its last thread is gone, a zombie still holds its ports and files.
            if (fields[STATE].matches("[ZX]") && Integer.parseInt(fields[THREADS]) <= 1) {
                return Optional.empty();
            }
            String boot =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            return Optional.of(boot + "/" + fields[START_TICKS]);
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
