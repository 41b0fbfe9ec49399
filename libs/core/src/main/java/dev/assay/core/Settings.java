package dev.assay.core;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of the environment variables that Assay reads, so that a misspelt one is not passed over in silence. */
public final class Settings {
    private static final String PREFIX = "ASSAY_";

    /** Without their prefix. */
    static final Set<String> KNOWN = Stream.of(
                    words("""
                            HOME URL TOKEN PORT PROGRAMS SERVERS REPLICAS JAVA_OPTIONS POSTGRES_URL PUBLIC_URL
                            HTTP_HOST HTTP_PORT DB_URL DB_USER DB_PASSWORD ANALYST_DB_PASSWORD LOG_JSON
                            LAKE_ROOT DROP_ROOTS MASTER_KEY MASTER_KEY_FILE OIDC_URL OIDC_AUDIENCE
                            ENGINE ENGINE_JOBS ENGINE_MEMORY_LIMIT ENGINE_TIME_LIMIT QUERY_TIME_LIMIT SPARK_URL SPARK_JARS
                            MAX_UPLOAD MAX_BACKLOG MAX_DATASET_BACKLOG MAX_QUERIES KEEP_VERSIONS KEEP_ORIGINALS KEEP_ENVIRONMENTS EXPIRE_ROWS
                            TEMPORAL_ADDRESS TEMPORAL_NAMESPACE TEMPORAL_UI_URL JAEGER_URL TRACING_OTLP_URL TRACING_ZIPKIN_URL
                            TLS_CERTIFICATE TLS_KEY TLS_CA TLS_PROVIDED_BY TEMPORAL_API_KEY
                            TEMPORAL_TLS TEMPORAL_TLS_CA TEMPORAL_TLS_CERTIFICATE TEMPORAL_TLS_KEY TEMPORAL_TLS_SERVER_NAME
                            OPENLINEAGE_URL OPENLINEAGE_API_KEY OPENLINEAGE_NAMESPACE GITHUB_API_URL GITHUB_TOKEN
                            NOTIFY_ALLOWED_HOSTS NOTIFY_SECRET NOTIFY_TIMEOUT NOTIFY_MAX_ATTEMPTS NOTIFY_FIRST_RETRY
                            SMTP_HOST SMTP_PORT SMTP_TLS SMTP_FROM SMTP_USER SMTP_PASSWORD
                            ENVIRONMENT S3_ENDPOINT S3_REGION S3_PATH_STYLE S3_BUCKETS S3_CREDENTIALS S3_CACHE_SIZE
                            REGISTRY_USER REGISTRY_PASSWORD REGISTRY_TOKEN
                            KEEP_RUNS KEEP_NOTIFICATIONS KEEP_AUDIT OIDC_ROLES_CLAIM
                            S3_ACCESS_KEY S3_SECRET_KEY"""),
                    each(Layer.values(), "KEEP_VERSIONS_%s"),
                    each(Zone.values(), "S3_%s_BUCKET S3_%s_ACCESS_KEY S3_%s_SECRET_KEY"),
                    each(Service.values(), "URLS_%s %s_DB_PASSWORD S3_%s_SERVICE_ACCESS_KEY S3_%s_SERVICE_SECRET_KEY"))
            .flatMap(names -> names)
            .collect(Collectors.toUnmodifiableSet());

    private Settings() {}

    /**
     * Refuses the variables that look meant for a setting. Any other with the prefix may be the user's own, such as
     * {@code ASSAY_VERSION}, or one that Kubernetes makes for a service.
     */
    public static void requireSpeltRight(Collection<String> variables) {
        List<String> slips = variables.stream()
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()))
                .filter(name -> !KNOWN.contains(name))
                .sorted()
                .flatMap(
                        name -> meant(name)
                                .map(known -> PREFIX + name + " is not a setting. Did you mean " + PREFIX + known + "?")
                                .stream())
                .toList();
        if (!slips.isEmpty()) {
            throw new AssayException(ErrorCode.SETTING_INVALID, String.join("\n", slips) + "\nRename or unset it.");
        }
    }

    /** A slip of a letter or two, or a setting's last words without its first. */
    private static Optional<String> meant(String name) {
        return Suggestions.closest(name, KNOWN)
                .or(() -> KNOWN.stream()
                        .filter(known -> name.contains("_") && known.endsWith("_" + name))
                        .sorted()
                        .findFirst());
    }

    private static Stream<String> each(Enum<?>[] values, String names) {
        return Stream.of(values).flatMap(value -> words(names.replace("%s", value.name())));
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("\\s+"));
    }
}
