package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The files for one size of the job, each written when it is first asked for, and their answers. */
final class Workload {
    private final int rows;
    private final Path folder;
    private final Map<Batch, Answer> expected;

    Workload(int rows, Path folder) {
        this.rows = rows;
        this.folder = Folders.create(folder);
        this.expected = Answer.expected(rows);
    }

    int rows() {
        return rows;
    }

    Path folder() {
        return folder;
    }

    Answer expected(Batch batch) {
        return Objects.requireNonNull(expected.get(batch));
    }

    Path csv(Batch batch) throws IOException {
        return csv(batch.label() + ".csv", Order.HEADER, batch.orders(rows).map(Order::line));
    }

    Path csv(String name, String header, Stream<String> lines) throws IOException {
        return written(name, Stream.concat(Stream.of(header), lines));
    }

    Path jsonLines(Batch batch) throws IOException {
        return written(batch.label() + ".jsonl", batch.orders(rows).map(Order::json));
    }

    /** Durable before any clock starts, so that no system waits for the disk to catch up with the generator. */
    private Path written(String name, Stream<String> lines) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
                lines.forEachOrdered(line -> out.append(line).append('\n'));
                if (out.checkError()) {
                    throw new IOException(file + " could not be written. Is the disk full?");
                }
            }
            Folders.makeDurable(file);
        }
        return file;
    }
}
