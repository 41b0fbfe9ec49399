package dev.assay.engine.spark;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import java.security.cert.CertificateException;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.apache.spark.sql.connect.SparkSession;
import org.apache.spark.sql.connect.client.RetryPolicy;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import scala.Option;

/** Sessions of one server, each lent to one job at a time. A used one has its jars, and their code is compiled. */
final class Sessions implements AutoCloseable {
    /** About four seconds. Beyond that the activity is retried as a whole, which a user can see and cancel. */
    private static final int RETRIES = 4;

    /** Whatever could change a result, whichever way the cluster has it. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("spark.sql.ansi.enabled", "true"),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            Map.entry("spark.sql.timestampType", "TIMESTAMP_LTZ"),
            Map.entry("spark.sql.timeType.enabled", "true"),
            Map.entry("spark.sql.caseSensitive", "false"),
            Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "false"),
            // Else a fraction would be rounded away beside a stored sum of integers.
            Map.entry("spark.sql.legacy.decimal.retainFractionDigitsOnTruncate", "true"),
            Map.entry("spark.sql.groupByOrdinal", "true"),
            Map.entry("spark.sql.orderByOrdinal", "true"),
            Map.entry("spark.sql.parser.escapedStringLiterals", "false"),
            Map.entry("spark.sql.parser.quotedRegexColumnNames", "false"),
            // Else ${env:NAME} in a user's text would be replaced.
            Map.entry("spark.sql.variable.substitute", "false"),
            Map.entry("spark.sql.runSQLOnFiles", "false"),
            Map.entry("spark.sql.legacy.storeAnalyzedPlanForView", "true"),
            Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
            Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
            Map.entry("spark.sql.parquet.fieldId.read.enabled", "true"),
            // A filter would go by the name, which in an old file may be another column's.
            Map.entry("spark.sql.parquet.filterPushdown", "false"),
            Map.entry("spark.sql.parquet.writeLegacyFormat", "false"),
            Map.entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
            Map.entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
            Map.entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"));

    private final String url;
    private final Deque<SparkSession> idle = new ConcurrentLinkedDeque<>();

    Sessions(String url) {
        this.url = url;
    }

    /** Spark's client finds its classes through the thread's loader, which in a service knows nothing of it. */
    static <T> T inModule(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(Sessions.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(outer);
        }
    }

    /** Without its parameters, among which may be a token. */
    String address() {
        return url.replaceFirst("(?s)^(sc://[^/;]*).*", "$1");
    }

    SparkSession take() {
        for (SparkSession used = idle.poll(); used != null; used = idle.poll()) {
            if (isAlive(used)) {
                return used;
            }
            discard(used);
        }
        return inModule(this::open);
    }

    void giveBack(SparkSession session) {
        idle.push(session);
    }

    /** In the background, since the server may be what failed. */
    void discard(SparkSession session) {
        inBackground(session::close);
    }

    static void inBackground(Runnable call) {
        Thread thread = new Thread(
                () -> {
                    try {
                        call.run();
                    } catch (Exception ignored) {
                        // The server ends an idle session by itself, and all of its work with it.
                    }
                },
                "spark-session");
        thread.setContextClassLoader(Sessions.class.getClassLoader());
        thread.setDaemon(true);
        thread.start();
    }

    /** The server forgets a session that is idle for long, and all when it restarts. */
    private static boolean isAlive(SparkSession session) {
        try {
            return inModule(() -> session.conf().get("spark.sql.variable.substitute"))
                    .equals("false");
        } catch (Exception gone) {
            return false;
        }
    }

    private SparkSession open() {
        RetryPolicy usual = RetryPolicy.defaultPolicy();
        RetryPolicy brief = usual.copy(
                Option.apply(RETRIES),
                usual.initialBackoff(),
                usual.maxBackoff(),
                usual.backoffMultiplier(),
                usual.jitter(),
                usual.minJitterThreshold(),
                usual.canRetry(),
                usual.name(),
                usual.recognizeServerRetryDelay(),
                usual.maxServerRetryDelay());
        SparkSession session = SparkSession.builder().client(client(brief)).create();
        try {
            SETTINGS.forEach(session.conf()::set);
            ClusterJars.addTo(session);
            return session;
        } catch (Exception e) {
            discard(session);
            throw new AssayException(
                    isOutage(e) ? ErrorCode.CLUSTER_UNREACHABLE : ErrorCode.ENGINE_FAILED,
                    "No session could be opened on Spark at " + address() + " (" + Job.firstLine(e)
                            + "). Check that a Spark 4.1 Connect server runs there, or correct ASSAY_SPARK_URL.",
                    e);
        }
    }

    /** A server that refuses the token is there. Spark's client keeps gRPC's status only in its words. */
    private static boolean isOutage(Exception failure) {
        return !Causes.include(failure, CertificateException.class)
                && Causes.of(failure)
                        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("UNAVAILABLE"));
    }

    private SparkConnectClient client(RetryPolicy retries) {
        try {
            return SparkConnectClient.builder()
                    .connectionString(url)
                    .userAgent("assay")
                    .retryPolicy(retries)
                    .build();
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "ASSAY_SPARK_URL is no address of Spark Connect. Write it as sc://host:15002, or sc://host:443/;use_ssl=true;token=TOKEN.");
        }
    }

    @Override
    public void close() {
        for (SparkSession used = idle.poll(); used != null; used = idle.poll()) {
            discard(used);
        }
    }
}
