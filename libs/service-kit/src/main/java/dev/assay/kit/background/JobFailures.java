package dev.assay.kit.background;

import io.quarkus.scheduler.FailedExecution;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;

/** Logs a scheduled job's failure in one line. An outage would otherwise fill the log with the same stack trace. */
@Singleton
public class JobFailures {
    private static final Logger LOG = Logger.getLogger(JobFailures.class);

    void log(@Observes FailedExecution failed) {
        Throwable cause = failed.getException();
        LOG.warnf(
                "%s failed, and will be tried again: %s",
                failed.getExecution().getTrigger().getId(),
                cause instanceof CompletionException ? cause.getCause() : cause);
    }
}
