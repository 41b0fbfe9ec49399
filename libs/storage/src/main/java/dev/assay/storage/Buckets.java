package dev.assay.storage;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Passes each file to the {@code S3FileIO} of its bucket. */
final class Buckets implements FileIO {
    private final List<Bucket> all;

    Buckets(List<Bucket> all) {
        this.all = all;
    }

    List<Bucket> all() {
        return all;
    }

    Bucket of(String location) {
        return all.stream()
                .filter(bucket -> location.startsWith(bucket.root() + "/"))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.STORAGE_REFUSED,
                        location + " is in none of this service's buckets: "
                                + all.stream().map(Bucket::name).toList() + "."));
    }

    @Override
    public InputFile newInputFile(String location) {
        return of(location).io().newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return of(location).io().newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return of(location).io().newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        of(location).io().deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
