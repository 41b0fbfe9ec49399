package dev.assay.producer;

import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.UploadLimit;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.formats.input.Limits;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sends events and files to a stack, again and under the same key until it answers. Threads may share one. */
public final class Sender {
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(2);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(90);
    private static final int LONGEST_WAIT_SECONDS = 30;

    private final ApiClient api;
    private final Duration patience;
    private final int waitSeconds;

    private Sender(ApiClient api, Duration patience) {
        this.api = api;
        this.patience = patience;
        this.waitSeconds = (int) Math.min(LONGEST_WAIT_SECONDS, patience.toSeconds());
    }

    /** Over HTTPS it trusts Java's authorities, and those in the file that {@code ASSAY_TLS_CA} names. */
    public static Sender to(URI stack, String token) {
        if (stack.getHost() == null
                || stack.getUserInfo() != null
                || !stack.toString().matches("https?://.*")) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "The stack's URL must be like http://127.0.0.1:7400.");
        }
        // The JDK would quote a bad header in its exception.
        if (!token.strip().matches("\\p{Graph}+")) {
            throw new AssayException(ErrorCode.UNAUTHENTICATED, "The token is empty, or has characters that none has.");
        }
        Sender sender =
                new Sender(new ApiClient(service -> stack, token.strip(), LONGEST_SILENCE, Map::of), USUAL_PATIENCE);
        String ca = System.getenv().getOrDefault(Certificates.CA, "");
        return ca.isBlank() ? sender : sender.trusting(Path.of(ca));
    }

    /** @param ca a PEM file of authorities, in place of {@code ASSAY_TLS_CA} */
    public Sender trusting(Path ca) {
        return new Sender(api.trusting(ca), patience);
    }

    /** @param patience how long a call goes on trying, and waiting for a verdict; two minutes unless this is set */
    public Sender withPatience(Duration patience) {
        return new Sender(api, patience);
    }

    /** With a new key, which covers this call's own retries. */
    public EventReceipt sendEvents(String dataset, List<?> events) {
        return sendEvents(dataset, events, UUID.randomUUID().toString());
    }

    /**
     * @param events each as {@link EventJson#of} takes it
     * @param key the same events with the same key are stored once, also after a restart of the producer
     * @return with the status {@code RUNNING} if they are stored, and the patience ended before their verdict
     * @throws NotConfirmedException if it ended before any receipt
     * @throws AssayException if the stack refuses them, and so has stored none
     */
    public EventReceipt sendEvents(String dataset, List<?> events, String key) {
        requireUsable(key);
        ByteArrayOutputStream lines = lines(events);
        Retries retries = new Retries(patience);
        EventReceipt receipt = null;
        try {
            do {
                receipt = retries.until(() -> api.ingest().events(dataset, lines::writeTo, waitSeconds, key));
            } while (receipt.status() == Run.Status.RUNNING && retries.pause(Duration.ZERO));
        } catch (AssayException failure) {
            if (receipt == null) {
                throw retries.inDoubt() ? new NotConfirmedException(key, failure) : failure;
            }
            // They are stored, whatever the question about their verdict met with.
        }
        return receipt;
    }

    /** As one batch, whose key is made of the files' names and content. */
    public Run sendFiles(String dataset, List<Path> files) {
        return sendFiles(dataset, files, null);
    }

    /**
     * Safe to call again after any failure.
     *
     * @return with the status {@code RUNNING} if the batch is stored, and the patience ended before its run
     */
    public Run sendFiles(String dataset, List<Path> files, @Nullable String key) {
        requireUsable(key);
        Retries sending = new Retries(patience);
        UploadLimit limit = sending.until(() -> api.ingest().uploadLimit());
        for (Path file : files) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new AssayException(ErrorCode.FILE_UNREADABLE, file + " is no file that can be read.");
            }
            limit.check(file.toString(), file.toFile().length());
        }
        // A load whose reply was lost may have used up its uploads, but one that was turned away has not.
        ApiClient waiting = api.whenBusy((refusal, waited) -> sending.pauseOrThrow(refusal));
        Run run = sending.until(() -> {
            List<String> uploads = files.stream()
                    .map(file -> sending.until(() -> upload(dataset, file)))
                    .toList();
            return waiting.ingest().load(new LoadRequest(dataset, null, uploads, false), key);
        });
        String runId = run.runId();
        Retries following = new Retries(patience);
        while (run.status() == Run.Status.RUNNING && following.pause(Duration.ZERO)) {
            run = following.until(() -> api.runs().await(runId, waitSeconds));
        }
        return run;
    }

    private String upload(String dataset, Path file) {
        return api.ingest()
                .upload(dataset, String.valueOf(file.getFileName()), out -> Files.copy(file, out))
                .uploadId();
    }

    private static void requireUsable(@Nullable String key) {
        if (key != null && key.isBlank()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "The idempotency key is empty. Give one, or leave it out.");
        }
    }

    /** Exactly one for each event, so that a receipt's numbers are places in the list. */
    private static ByteArrayOutputStream lines(List<?> events) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (Object event : events) {
            boolean blank = true;
            for (byte b : EventJson.of(event)) {
                // JSON allows a tab exactly where it allows a line end.
                lines.write(b == '\n' || b == '\r' ? '\t' : b);
                blank &= Character.isWhitespace(b);
            }
            lines.write('\n');
            if (blank) {
                throw new AssayException(ErrorCode.BAD_REQUEST, "One of the events is empty. None was sent.");
            }
            if (lines.size() > Limits.RECORD_BYTES) {
                throw new AssayException(
                        ErrorCode.TOO_LARGE, "The events are over 16 MiB together. None was sent; send them in parts.");
            }
        }
        return lines;
    }
}
