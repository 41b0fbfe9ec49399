package dev.assay.kit.outage;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Tells a disk that is full from a step that fills it alone, and would do so again at every attempt. Ask it once the step
 * has removed its files.
 *
 * @param folders those that the service writes in
 * @param leastFree bytes
 */
public record FullDisk(List<File> folders, long leastFree) {
    private static final long MEGABYTE = 1_000_000;

    public static FullDisk ofThisService() {
        return new FullDisk(
                Stream.of("java.io.tmpdir", "assay.lake.root")
                        .flatMap(name -> ConfigProvider.getConfig().getOptionalValue(name, String.class).stream())
                        .map(File::new)
                        .toList(),
                1000 * MEGABYTE);
    }

    /** Empty for a failure that has another name already, such as a query's limit. */
    public Optional<AssayException> behind(Throwable failure, String service) {
        if (!Causes.includeLackOfSpace(failure)
                || (failure instanceof AssayException known && known.code() != ErrorCode.ENGINE_FAILED)) {
            return Optional.empty();
        }
        return folders.stream()
                .filter(folder -> folder.exists() && folder.getUsableSpace() < leastFree)
                .findFirst()
                .map(folder -> new AssayException(
                        ErrorCode.DISK_FULL,
                        "The disk of %s's folder %s is full, with %s MB free. Make room on it."
                                .formatted(service, folder, folder.getUsableSpace() / MEGABYTE),
                        failure));
    }
}
