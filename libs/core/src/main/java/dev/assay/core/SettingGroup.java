package dev.assay.core;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every environment variable that Assay reads, by subject. docs/reference/settings.md is generated from this. */
@SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
public enum SettingGroup {
    COMMAND_LINE(
            "The command line",
            variable(
                    "HOME",
                    "The local stack's folder; by default the nearest `.assay` here or above, else a new one here."),
            variable("URL", "The address of another stack, for commands to use instead of the local one."),
            variable(
                    "TOKEN", "The token that commands send. Given to contract-service, it is the first admin's token."),
            variable("REGISTRY_USER", "The user that `contract register` gives a Kafka schema registry."),
            variable("REGISTRY_PASSWORD", "That user's password."),
            variable("REGISTRY_TOKEN", "A bearer token for that registry, instead of a user.")),
    LOCAL_STACK(
            "The local stack",
            variable("PORT", "7400", "The first of the stack's 20 ports. The home remembers it."),
            variable(
                    "SERVERS",
                    "auto",
                    "Where servers come from: `path` skips conda-forge, and `embedded` skips PATH too."),
            variable("PROGRAMS", "Where servers are installed; by default `programs` in the home. Homes can share it."),
            variable(
                    "REPLICAS",
                    "Several processes of a service, as in `silver-service=2,workflows=3`. The home remembers it."),
            variable(
                    "POSTGRES_URL",
                    "An administrator's JDBC URL for your own PostgreSQL; `provision`, `backup` and `restore` use it too.")),
    SOURCES(
            "Sources and limits",
            variable("DROP_ROOTS", "The absolute paths under which drop folders may lie, separated by colons."),
            variable("MAX_UPLOAD", "256G", "The size of the largest file that is accepted."),
            variable(
                    "MAX_DATASET_BACKLOG",
                    "20",
                    "How many batches of one dataset may wait before more are turned away."),
            variable("MAX_BACKLOG", "100", "The same limit for all datasets together."),
            variable("MAX_QUERIES", "8", "How many queries each query-service runs at once."),
            variable("QUERY_TIME_LIMIT", "10M", "How long a query may run; `10M` is ten minutes.")),
    ENGINES(
            "Engines",
            variable("ENGINE", "duckdb", "The engine for tables whose contracts name none: `duckdb` or `spark`."),
            variable("ENGINE_JOBS", "4", "How many jobs each service runs at once."),
            variable(
                    "ENGINE_MEMORY_LIMIT",
                    "2GB",
                    "DuckDB's memory for each job or query, above which it spills to disk."),
            variable("ENGINE_TIME_LIMIT", "2H", "How long the SQL of one model or rule may run."),
            variable(
                    "SPARK_URL",
                    "The Spark Connect server, as in `sc://host:15002` or `sc://host:443/;use_ssl=true;token=TOKEN`."),
            variable("SPARK_JARS", "The folder of the optional Spark module, which the local stack finds by itself.")),
    RETENTION(
            "Retention",
            variable("KEEP_VERSIONS", "P7D", "How long a table's version is kept after it was replaced."),
            variable("KEEP_VERSIONS_<LAYER>", "The same for one layer."),
            variable("KEEP_ORIGINALS", "How long original files are kept; by default, for ever."),
            variable("EXPIRE_ROWS", "false", "Whether rows are deleted when their contract's `retention` ends."),
            variable("KEEP_ENVIRONMENTS", "P7D", "How long an environment is kept after its last `apply`."),
            variable("KEEP_RUNS", "P1Y", "How long the records of runs, builds and freshness are kept."),
            variable("KEEP_NOTIFICATIONS", "P1Y", "How long delivered notifications are kept."),
            variable("KEEP_AUDIT", "P3Y", "How long the audit log is kept; at least `P90D`.")),
    NOTIFICATIONS(
            "Notifications",
            variable(
                    "NOTIFY_ALLOWED_HOSTS",
                    "The hosts that may be called, as in `hooks.slack.com,*.example.com`. The local stack adds loopback."),
            variable("NOTIFY_SECRET", "Signs webhooks: 24 or more bytes in base64. The local stack makes its own."),
            variable("NOTIFY_TIMEOUT", "PT10S", "The limit for one HTTP request or one step of SMTP."),
            variable("NOTIFY_MAX_ATTEMPTS", "12", "How often a notification is tried before it fails."),
            variable("NOTIFY_FIRST_RETRY", "PT2S", "The wait after the first failed attempt."),
            variable("SMTP_HOST", "The mail server, without which no mail is sent."),
            variable("SMTP_FROM", "The sender's address, which a mail server requires."),
            variable("SMTP_TLS", "starttls", "How mail is encrypted: `starttls`, `implicit` or `none`."),
            variable("SMTP_PORT", "The server's port; by default 587, 465 or 25, in that order of encryption."),
            variable("SMTP_USER", "The user, if the server needs a login."),
            variable("SMTP_PASSWORD", "That user's password."),
            variable("GITHUB_TOKEN", "A token that may read and write issues."),
            variable(
                    "GITHUB_API_URL",
                    "https://api.github.com",
                    "GitHub's API; for GitHub Enterprise Server, `https://HOST/api/v3`.")),
    SECURITY(
            "Security",
            variable(
                    "MASTER_KEY_FILE",
                    "The file with the master key for personal data, for ingest-service. The local stack makes one."),
            variable("MASTER_KEY", "The content of that file, for Docker Compose only."),
            variable("OIDC_URL", "An OpenID Connect issuer whose access tokens are accepted."),
            variable("OIDC_AUDIENCE", "assay", "The audience that those tokens must have."),
            variable(
                    "OIDC_ROLES_CLAIM",
                    "groups",
                    "The claim that holds the roles, or a path such as `realm_access/roles`."),
            variable(
                    "TLS_CERTIFICATE",
                    "A PEM file with a service's certificate chain. The service then serves only HTTPS."),
            variable("TLS_KEY", "A PEM file with its private key, without a passphrase."),
            variable("TLS_CA", "A PEM file of authorities that services, commands and producers trust besides Java's."),
            variable(
                    "TLS_PROVIDED_BY",
                    "`proxy` or `network` lets a service listen beyond loopback without a certificate.")),
    OBJECT_STORAGE(
            "Object storage",
            variable("S3_ENDPOINT", "The S3 server's URL, for Amazon too. Without it the tables are in a folder."),
            variable("S3_REGION", "us-east-1", "The region, for signatures and the buckets' names."),
            variable("ENVIRONMENT", "dev", "A word for the buckets' names, unrelated to `assay env`."),
            variable(
                    "S3_BUCKETS",
                    "assay-{environment}-{region}-{layer}",
                    "The pattern of the buckets' names. Each zone needs its own bucket."),
            variable("S3_<ZONE>_BUCKET", "One zone's bucket, instead of the pattern."),
            variable("S3_ACCESS_KEY", "The access key for all buckets."),
            variable("S3_SECRET_KEY", "Its secret key."),
            variable("S3_<ZONE>_ACCESS_KEY", "The access key for one zone's bucket."),
            variable("S3_<ZONE>_SECRET_KEY", "Its secret key."),
            variable(
                    "S3_<SERVICE>_SERVICE_ACCESS_KEY",
                    "The only access key that `assay up` or Docker Compose gives that service."),
            variable("S3_<SERVICE>_SERVICE_SECRET_KEY", "Its secret key."),
            variable(
                    "S3_CREDENTIALS",
                    "keys",
                    "`default-chain` lets the AWS SDK find credentials for zones that have no keys."),
            variable("S3_PATH_STYLE", "true", "`false` puts the bucket in the host's name."),
            variable("S3_CACHE_SIZE", "10GB", "The limit of each process's cache on disk.")),
    TEMPORAL(
            "Temporal",
            variable("TEMPORAL_ADDRESS", "The host and port of your own Temporal."),
            variable("TEMPORAL_NAMESPACE", "default", "An existing namespace for Assay's workflows and schedules."),
            variable("TEMPORAL_UI_URL", "Temporal's UI, for links from a run."),
            variable("TEMPORAL_TLS", "Whether to use TLS; by default, true if any setting below is given."),
            variable("TEMPORAL_API_KEY", "A key that is sent as a bearer token; without TLS, only to loopback."),
            variable("TEMPORAL_TLS_CERTIFICATE", "A PEM file with a client certificate."),
            variable("TEMPORAL_TLS_KEY", "A PEM file with its key, in PKCS #8."),
            variable("TEMPORAL_TLS_CA", "A PEM file with the only authorities to trust for Temporal."),
            variable(
                    "TEMPORAL_TLS_SERVER_NAME",
                    "The name in the server's certificate, if it is not the address's host.")),
    MONITORING(
            "Logs, traces and lineage",
            variable("LOG_JSON", "false", "Whether services log each line as JSON."),
            variable(
                    "TRACING_OTLP_URL",
                    "Your own collector of spans, as in `http://jaeger.example.com:4318/v1/traces`."),
            variable(
                    "TRACING_ZIPKIN_URL",
                    "A collector in Zipkin's format. The local stack sets it for its own Jaeger."),
            variable("JAEGER_URL", "Jaeger's UI, for links from a run."),
            variable("OPENLINEAGE_URL", "Where OpenLineage events go. A URL without a path gets `/api/v1/lineage`."),
            variable("OPENLINEAGE_API_KEY", "A key that is sent there as a bearer token."),
            variable(
                    "OPENLINEAGE_NAMESPACE",
                    "assay",
                    "The namespace of all jobs, and of datasets that have no location.")),
    DEPLOYMENT(
            "Services that you run yourself",
            variable("HTTP_HOST", "127.0.0.1", "The address on which a service listens."),
            variable("HTTP_PORT", "8080", "Its port."),
            variable("URLS_<SERVICE>", "Where the others reach that service. Every service needs all six."),
            variable("PUBLIC_URL", "query-service as people reach it, for links; by default `ASSAY_URLS_QUERY`."),
            variable("LAKE_ROOT", "The folder of the tables, at the same path for every service."),
            variable("DB_URL", "The database, as in `jdbc:postgresql://HOST:5432/assay`."),
            variable("DB_USER", "The service's role there; by default its schema's name, such as `assay_silver`."),
            variable("DB_PASSWORD", "That role's password."),
            variable("<SERVICE>_DB_PASSWORD", "The password that `assay provision` gives that service's role."),
            variable("ANALYST_DB_PASSWORD", "The password that it gives `assay_analyst`, the role for BI tools."),
            variable("JAVA_OPTIONS", "More options for the JVM that `deploy/service` starts, such as `-Xmx1g`."));

    /** What each placeholder in a name stands for. */
    static final Map<String, List<Enum<?>>> PLACEHOLDERS = Map.of(
            "<LAYER>", List.of(Layer.values()),
            "<ZONE>", List.of(Zone.values()),
            "<SERVICE>", List.of(Service.values()));

    /**
     * @param name with its prefix, and at most one placeholder
     * @param defaultValue as a user would write it. The code that reads the variable applies it
     */
    public record Variable(String name, @Nullable String defaultValue, String meaning) {
        /** With its placeholder filled in every way. */
        Stream<String> names() {
            for (Map.Entry<String, List<Enum<?>>> placeholder : PLACEHOLDERS.entrySet()) {
                if (name.contains(placeholder.getKey())) {
                    return placeholder.getValue().stream()
                            .map(value -> name.replace(placeholder.getKey(), value.name()));
                }
            }
            return Stream.of(name);
        }
    }

    private final String title;
    private final List<Variable> variables;

    SettingGroup(String title, Variable... variables) {
        this.title = title;
        this.variables = List.of(variables);
    }

    public static Stream<Variable> allVariables() {
        return Stream.of(values()).flatMap(group -> group.variables.stream());
    }

    String title() {
        return title;
    }

    List<Variable> variables() {
        return variables;
    }

    private static Variable variable(String name, String meaning) {
        return new Variable(Settings.PREFIX + name, null, meaning);
    }

    private static Variable variable(String name, String defaultValue, String meaning) {
        return new Variable(Settings.PREFIX + name, defaultValue, meaning);
    }
}
