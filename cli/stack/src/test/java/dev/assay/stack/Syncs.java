package dev.assay.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Sees, through the JVM's flight recorder, what is synced to the disk. */
public final class Syncs {
    private Syncs() {}

    public interface Work {
        void run() throws IOException;
    }

    /** The files and folders that this thread syncs, in order. */
    public static List<Path> during(Work work) throws IOException {
        Path file = Files.createTempFile("syncs", ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            work.run();
            recording.dump(file);
            return RecordingFile.readAllEvents(file).stream()
                    .filter(event -> Thread.currentThread()
                            .getName()
                            .equals(event.getThread().getJavaName()))
                    .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                    .map(event -> Path.of(event.getString("path")).normalize())
                    .toList();
        } finally {
            Files.delete(file);
        }
    }
}
