package dev.assay.storage;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Zone;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code ASSAY_S3_*} variables of one process.
 *
 * @param logins for the zones that the process uses, and no others
 */
public record S3Settings(
        URI endpoint,
        String region,
        boolean pathStyle,
        Map<Zone, String> buckets,
        Map<Zone, Login> logins,
        long cacheBytes) {
    public static final String ENDPOINT = "ASSAY_S3_ENDPOINT";

    public sealed interface Login {}

    public record Keys(String access, String secret) implements Login {
        @Override
        public String toString() {
            return access;
        }
    }

    /** Whatever the AWS SDK finds, which may involve asking the machine's metadata service. */
    public record DefaultChain() implements Login {}

    /** Empty if no endpoint is set. All that is wrong is reported together. */
    public static Optional<S3Settings> read(Map<String, String> variables, Set<Zone> used) {
        Reader reader = new Reader(variables);
        return reader.value(ENDPOINT).map(endpoint -> reader.read(endpoint, used));
    }

    public String bucket(Zone zone) {
        return Objects.requireNonNull(buckets.get(zone));
    }

    private static final class Reader {
        private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
        private static final Pattern SIZE = Pattern.compile("([0-9]{1,6}) ?([KMGT])I?B?");

        private final Map<String, String> variables;
        private final List<String> problems = new ArrayList<>();

        Reader(Map<String, String> variables) {
            this.variables = variables;
        }

        S3Settings read(String endpoint, Set<Zone> used) {
            String region = value("ASSAY_S3_REGION").orElse("us-east-1");
            boolean chain = choice("ASSAY_S3_CREDENTIALS", "keys", "default-chain");
            Map<Zone, Login> logins = new EnumMap<>(Zone.class);
            for (Zone zone : used) {
                Optional<Login> login = keys("ASSAY_S3_" + zone.name() + "_")
                        .or(() -> keys("ASSAY_S3_"))
                        .or(() -> chain ? Optional.of(new DefaultChain()) : Optional.empty());
                login.ifPresentOrElse(
                        found -> logins.put(zone, found),
                        () -> problems.add(
                                "There are no credentials for %s: set ASSAY_S3_ACCESS_KEY and ASSAY_S3_SECRET_KEY, or ASSAY_S3_%2$s_ACCESS_KEY and ASSAY_S3_%2$s_SECRET_KEY."
                                        .formatted(zone.label(), zone.name())));
            }
            S3Settings settings = new S3Settings(
                    url(endpoint),
                    region,
                    !choice("ASSAY_S3_PATH_STYLE", "true", "false"),
                    buckets(region),
                    logins,
                    cacheBytes());
            if (!problems.isEmpty()) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        String.join(" ", problems.stream().distinct().toList()));
            }
            return settings;
        }

        Optional<String> value(String name) {
            return Optional.ofNullable(variables.get(name)).map(String::strip).filter(text -> !text.isEmpty());
        }

        private URI url(String text) {
            try {
                URI url = new URI(text);
                if (text.matches("https?://[^/?#@]+/?") && url.getHost() != null) {
                    return url;
                }
            } catch (URISyntaxException malformed) {
                // Reported below, without the text, which may hold a password.
            }
            problems.add(
                    ENDPOINT
                            + " must be an http:// or https:// URL with no user and no path, such as https://s3.eu-west-1.amazonaws.com.");
            return URI.create("");
        }

        private Map<Zone, String> buckets(String region) {
            String pattern = value("ASSAY_S3_BUCKETS")
                    .orElse("assay-{environment}-{region}-{layer}")
                    .replace("{environment}", value("ASSAY_ENVIRONMENT").orElse("dev"))
                    .replace("{region}", region);
            Map<Zone, String> buckets = new EnumMap<>(Zone.class);
            Map<String, Zone> owners = new HashMap<>();
            for (Zone zone : Zone.values()) {
                String own = "ASSAY_S3_" + zone.name() + "_BUCKET";
                String bucket = value(own).orElse(pattern.replace("{layer}", zone.label()));
                Zone other = owners.putIfAbsent(bucket, zone);
                if (!BUCKET.matcher(bucket).matches()) {
                    problems.add(
                            "\"%s\" cannot name a bucket: use 3 to 63 lower-case letters, digits, dots and hyphens. Mend %s."
                                    .formatted(
                                            bucket,
                                            value(own).isPresent() ? own : "ASSAY_S3_BUCKETS or ASSAY_ENVIRONMENT"));
                } else if (other != null) {
                    // Two layers have tables of one name, and each would sweep away the other's files.
                    problems.add("%s and %s would share the bucket %s. Put {layer} in ASSAY_S3_BUCKETS, or set %s."
                            .formatted(other.label(), zone.label(), bucket, own));
                }
                buckets.put(zone, bucket);
            }
            return buckets;
        }

        private Optional<Login> keys(String prefix) {
            Optional<String> access = value(prefix + "ACCESS_KEY");
            Optional<String> secret = value(prefix + "SECRET_KEY");
            if (access.isPresent() != secret.isPresent()) {
                problems.add("Set both %1$sACCESS_KEY and %1$sSECRET_KEY, or neither.".formatted(prefix));
            }
            return access.or(() -> secret).map(any -> new Keys(access.orElse(""), secret.orElse("")));
        }

        /** Whether the setting has its other value rather than its usual one. */
        private boolean choice(String name, String usual, String other) {
            String text = value(name).orElse(usual);
            if (!text.equalsIgnoreCase(usual) && !text.equalsIgnoreCase(other)) {
                problems.add("%s is \"%s\", but it must be %s or %s.".formatted(name, text, usual, other));
            }
            return text.equalsIgnoreCase(other);
        }

        private long cacheBytes() {
            String text = value("ASSAY_S3_CACHE_SIZE").orElse("10GB");
            Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
            if (size.matches()) {
                return Long.parseLong(size.group(1)) << (10 * ("KMGT".indexOf(size.group(2)) + 1));
            }
            if (!text.equals("0")) {
                problems.add("ASSAY_S3_CACHE_SIZE is \"" + text + "\", but it must be a size such as 500MB or 10GB.");
            }
            return 0;
        }
    }
}
