package dev.assay.ingest.bronze;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.api.batches.FileFormat;
import dev.assay.formats.input.Cells;
import dev.assay.formats.input.InputFile;
import dev.assay.formats.input.PartWriter;
import dev.assay.stored.StoredFormat;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The original of a batch of corrections or dismissals, which Assay writes itself: a line of JSON for each row, in the
 * order of their numbers.
 */
public record AmendmentFile(Path path) implements InputFile {
    private static final StoredFormat<Line> FORMAT = new StoredFormat<>(
            "amendment",
            1,
            object(in -> new Line(
                    in.get("row", Line::row, LONG),
                    in.get("cells", Line::cells, TEXT.map()),
                    in.get("typed", Line::typed, TEXT.list()))));

    /**
     * @param row the number of the row that it settles
     * @param cells by bronze's names; none for a dismissal
     * @param typed those that are in standard notation, whatever their batch's is
     */
    public record Line(long row, Map<String, String> cells, List<String> typed) {
        public static Line dismissing(long row) {
            return new Line(row, Map.of(), List.of());
        }
    }

    public static void write(Iterable<Line> lines, OutputStream out) throws IOException {
        for (Line line : lines) {
            out.write((FORMAT.write(line) + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public FileFormat format() {
        return FileFormat.JSON;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        Set<String> found = new LinkedHashSet<>();
        boolean anyTyped = false;
        try (BufferedReader lines = Files.newBufferedReader(path)) {
            for (String json = lines.readLine(); json != null; json = lines.readLine()) {
                Line line = FORMAT.read(json);
                found.addAll(line.cells().keySet());
                anyTyped |= !line.typed().isEmpty();
            }
        }
        List<String> names = List.copyOf(found);
        // Bronze is slower to write once it has typed cells, so it gets none without need.
        boolean typed = anyTyped;
        if (typed) {
            rows.layOutTyped(names, names.size());
        } else {
            rows.layOut(names, Math.max(1, names.size()), Cells.DELIMITER);
        }
        try (BufferedReader lines = Files.newBufferedReader(path)) {
            for (String json = lines.readLine(); json != null; json = lines.readLine()) {
                Line line = FORMAT.read(json);
                rows.write(line.row(), out -> writeCells(line, names, typed, out));
            }
        }
        return List.of();
    }

    private static void writeCells(Line line, List<String> names, boolean typed, OutputStream out) throws IOException {
        for (int i = 0; i < names.size(); i++) {
            if (i > 0) {
                out.write(Cells.DELIMITER);
            }
            String cell = line.cells().get(names.get(i));
            if (cell != null) {
                Cells.writeQuoted(out, cell);
            }
        }
        if (typed) {
            out.write(Cells.DELIMITER);
            for (String name : names) {
                out.write(line.typed().contains(name) ? '1' : '0');
            }
        }
    }
}
