package dev.assay.engine.spark;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connect.SparkSession;

/** One job's use of a session. Its relations are temporary views, which the session's next job replaces. */
final class Job implements AutoCloseable {
    private static final long INTERRUPT_REPEAT_SECONDS = 1;

    private final Sessions sessions;
    private final SparkSession session;
    private final Cancellation cancellation;
    private final Deque<String> kept = new ArrayDeque<>();
    private int names;
    private volatile boolean stopped;
    private volatile boolean closed;
    private boolean broken;

    /** Spark refused or failed a statement. Where the SQL is a user's, the caller says whose fault that is. */
    static final class Failure extends AssayException {
        private Failure(String message, Exception cause) {
            super(ErrorCode.ENGINE_FAILED, message, cause);
        }

        /** Spark's own words, if one of the causes has a SQLSTATE that matches. */
        Optional<String> ofState(String pattern) {
            return Causes.of(this)
                    .filter(cause -> cause instanceof SparkThrowable spark
                            && String.valueOf(spark.getSqlState()).matches(pattern))
                    .map(Job::firstLine)
                    .findFirst();
        }
    }

    Job(Sessions sessions, Cancellation cancellation) {
        this.sessions = sessions;
        this.cancellation = cancellation;
        this.session = sessions.take();
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /** A name for a view or function that this job has not used. */
    String newName(String stem) {
        return stem + "_" + ++names;
    }

    void define(String view, String select) {
        run(spark -> spark.sql("CREATE OR REPLACE TEMPORARY VIEW " + view + " AS " + select));
    }

    /** A view that is computed once. The cluster computes again whatever part of it is lost. */
    void keep(String view, String select) {
        define(view, select);
        kept.push(view);
        run(spark -> spark.sql("CACHE LAZY TABLE " + view));
    }

    List<Row> rows(String select) {
        return call(spark -> spark.sql(select).collectAsList());
    }

    long count(String relation) {
        return rows("SELECT count(*) FROM " + relation).get(0).getLong(0);
    }

    void run(Consumer<SparkSession> work) {
        call(spark -> {
            work.accept(spark);
            return true;
        });
    }

    /** Ends what runs, and what would. Again and again, since an interrupt between two statements is lost. */
    void stop() {
        stopped = true;
        if (!closed) {
            Sessions.inBackground(session::interruptAll);
            CompletableFuture.delayedExecutor(INTERRUPT_REPEAT_SECONDS, TimeUnit.SECONDS)
                    .execute(this::stop);
        }
    }

    private <T> T call(Function<SparkSession, T> work) {
        try (Cancellation.Registration ignored = cancellation.whileRunning(this::stop)) {
            cancellation.throwIfCancelled();
            return Sessions.inModule(() -> work.apply(session));
        } catch (Exception e) {
            // Scala declares none of its exceptions.
            cancellation.throwIfCancelled();
            String message = firstLine(e);
            Failure failure = new Failure(
                    "Spark at " + sessions.address() + " failed: " + message
                            + (message.matches(".*(PATH_NOT_FOUND|FILE_NOT_EXIST|FileNotFound|Permission denied).*")
                                    ? " " + Transit.SHARE_THE_LAKE
                                    : ""),
                    e);
            broken |= failure.ofState("(2[12]|42).*").isEmpty();
            throw failure;
        }
    }

    static String firstLine(Throwable error) {
        return String.valueOf(error.getMessage()).lines().findFirst().orElse("").replaceFirst(" SQLSTATE: .*", "");
    }

    @Override
    public void close() {
        closed = true;
        try {
            while (!kept.isEmpty() && !broken && !stopped) {
                run(spark -> spark.sql("UNCACHE TABLE " + kept.pop()));
            }
        } catch (AssayException e) {
            // The work is done all the same, and the session's end frees what it kept.
            broken = true;
        }
        if (broken || stopped) {
            sessions.discard(session);
        } else {
            sessions.giveBack(session);
        }
    }
}
