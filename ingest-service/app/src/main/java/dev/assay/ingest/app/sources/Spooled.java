package dev.assay.ingest.app.sources;

import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.sources.JsonLines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Records that have been written to an upload. Closing it drops the upload, unless a batch has taken it. */
record Spooled<T>(Uploads uploads, Upload upload, long records, T result) implements AutoCloseable {
    interface Reading<T> {
        T into(JsonLines lines) throws IOException;
    }

    static <T> Spooled<T> of(Uploads uploads, String name, Reading<T> reading) {
        record Read<R>(long records, R result) {}
        List<Read<T>> read = new ArrayList<>();
        Upload upload = uploads.write(name + ".jsonl", out -> {
            JsonLines lines = new JsonLines(out);
            T result = reading.into(lines);
            read.add(new Read<>(lines.records(), result));
        });
        return new Spooled<>(uploads, upload, read.get(0).records(), read.get(0).result());
    }

    /** Empty if there are no records. The source's position says that they are new, so no key is looked up. */
    Optional<SourceLedger.Delivery> delivery(Feed feed) {
        return records == 0
                ? Optional.empty()
                : Optional.of(
                        new SourceLedger.Delivery(upload, feed.kind().label() + ":" + upload.uploadId(), true, feed));
    }

    @Override
    public void close() {
        uploads.drop(upload);
    }
}
