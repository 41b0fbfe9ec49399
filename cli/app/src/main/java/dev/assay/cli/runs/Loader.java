package dev.assay.cli.runs;

import dev.assay.api.batches.DeliveryPart;
import dev.assay.api.batches.DeliveryRequest;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.SeedRequest;
import dev.assay.api.batches.Upload;
import dev.assay.api.batches.UploadLimit;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.UserFiles;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.folder.DeliveryFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams files to the stack as one batch, or as one delivery. */
public final class Loader {
    private static final Path STANDARD_INPUT = Path.of("-");
    private static final int BUFFER_BYTES = 1 << 18;

    private final Shell shell;
    private UploadLimit limit = new UploadLimit(Long.MAX_VALUE);
    private long totalBytes;
    private long sentBytes;

    public record Options(
            @Nullable String key,
            boolean again,
            boolean waitForEnd,
            @Nullable Long replaces) {
        public Options(@Nullable String key, boolean again, boolean waitForEnd) {
            this(key, again, waitForEnd, null);
        }
    }

    public Loader(Shell shell) {
        this.shell = shell;
    }

    public Run load(DatasetArgument target, List<Path> files, Options options) {
        totalBytes = files.stream()
                .filter(file -> !file.equals(STANDARD_INPUT))
                .mapToLong(file -> UserFiles.readable(file).toFile().length())
                .sum();
        ApiClient api = shell.api();
        requireUsable(options);
        // Before the upload, so that a misspelt name does not cost one.
        api.registry()
                .dataset(target.dataset())
                .liveMajorsAmong(Stream.ofNullable(target.major()).toList());
        limit = api.ingest().uploadLimit();
        files.forEach(file -> limit.check(file.toString(), file.toFile().length()));
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            List<String> uploads = files.stream()
                    .map(file -> upload(api, target.dataset(), file, nameOf(file), progress)
                            .uploadId())
                    .toList();
            Run run = api.ingest()
                    .load(
                            new LoadRequest(
                                    target.dataset(), target.major(), uploads, options.again(), options.replaces()),
                            options.key());
            return options.waitForEnd() ? new RunWatch(shell, api).await(run.runId(), progress) : run;
        }
    }

    Run deliver(List<DeliveryFiles.Part> parts, Options options) {
        requireUsable(options);
        ApiClient api = shell.api();
        measure(parts.stream().flatMap(part -> part.files().stream()).toList());
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            List<DeliveryPart> batches = parts.stream()
                    .map(part -> new DeliveryPart(
                            part.dataset(),
                            part.major(),
                            part.files().stream()
                                    .map(file -> upload(api, part.dataset(), file, nameIn(part, file), progress)
                                            .uploadId())
                                    .toList()))
                    .toList();
            Run run = api.ingest().deliver(new DeliveryRequest(batches, options.again()), options.key());
            return options.waitForEnd() ? new RunWatch(shell, api).await(run.runId(), progress) : run;
        }
    }

    /** Makes each file the whole content of its dataset, and waits for the run. */
    public Run seed(Map<String, Path> files, @Nullable Acceptance accept) {
        ApiClient api = shell.api();
        measure(files.values());
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            List<SeedRequest.Seed> seeds = new ArrayList<>();
            files.forEach((dataset, file) -> seeds.add(new SeedRequest.Seed(
                    dataset, upload(api, dataset, file, nameOf(file), progress).uploadId())));
            return new RunWatch(shell, api)
                    .await(api.ingest().seed(new SeedRequest(seeds, accept)).runId(), progress);
        }
    }

    private void measure(Collection<Path> files) {
        limit = shell.api().ingest().uploadLimit();
        for (Path file : files) {
            limit.check(file.toString(), file.toFile().length());
            totalBytes += file.toFile().length();
        }
    }

    private static void requireUsable(Options options) {
        if ("".equals(options.key())) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "--key is empty. Give a key, or leave it out.");
        }
    }

    /** With its folders, since the parts of different partitions have the same names. */
    private static String nameIn(DeliveryFiles.Part part, Path file) {
        return file.startsWith(part.origin()) && !file.equals(part.origin())
                ? part.dataset() + "/" + part.origin().relativize(file)
                : UserFiles.name(file);
    }

    private static String nameOf(Path file) {
        return file.equals(STANDARD_INPUT) ? "stdin" : UserFiles.name(file);
    }

    /** For a file that is to be no batch. */
    Upload upload(String dataset, Path file) {
        if (!file.equals(STANDARD_INPUT)) {
            totalBytes = UserFiles.readable(file).toFile().length();
        }
        shell.api().registry().dataset(dataset);
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            return upload(shell.api(), dataset, file, nameOf(file), progress);
        }
    }

    private Upload upload(ApiClient api, String dataset, Path file, String name, ProgressBar progress) {
        boolean piped = file.equals(STANDARD_INPUT);
        try (InputStream in = piped ? shell.in() : Files.newInputStream(file)) {
            return api.ingest().upload(dataset, name, out -> copy(file, in, out, progress));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private void copy(Path file, InputStream in, OutputStream out, ProgressBar progress) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        long before = sentBytes;
        for (int count = read(file, in, buffer); count >= 0; count = read(file, in, buffer)) {
            sentBytes += count;
            limit.check(file.toString(), sentBytes - before);
            out.write(buffer, 0, count);
            progress.show(
                    RunWatch.SHARE * sentBytes / Math.max(totalBytes, sentBytes),
                    "uploading",
                    (sentBytes >> 20) + " MiB");
        }
    }

    /** Apart from writing, so that a failing disk is not reported as a stack out of reach. */
    private static int read(Path file, InputStream in, byte[] buffer) {
        try {
            return in.read(buffer);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static AssayException unreadable(Path file, IOException cause) {
        return new AssayException(
                ErrorCode.FILE_UNREADABLE,
                file + " could not be read (" + cause.getMessage() + "). Nothing was loaded.",
                cause);
    }
}
