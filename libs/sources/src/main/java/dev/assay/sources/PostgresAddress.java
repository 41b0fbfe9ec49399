package dev.assay.sources;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.PostgresTls;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A URL in libpq's form or JDBC's, taken apart, so that the driver never sees a password in a text that it might quote. */
public final class PostgresAddress {
    private static final Pattern FORM = Pattern.compile(
            "(?s)(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?@]+)(?:/(?<database>[^/?@]*))?(?:\\?(?<parameters>.*))?");
    private static final Pattern HOSTS = Pattern.compile("((\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(:[0-9]{1,5})?(,|$))+");
    private static final List<String> PASSWORDS = List.of("password", "sslpassword");

    /** Others can load classes or write files. */
    private static final List<String> PARAMETERS = List.of(
            "user",
            "password",
            "ssl",
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "sslpassword",
            "channelBinding",
            "options",
            "currentSchema",
            "targetServerType",
            "connectTimeout",
            "socketTimeout",
            "ApplicationName");

    private static final Map<String, String> FROM_LIBPQ = Map.of(
            "connect_timeout",
            "connectTimeout",
            "application_name",
            "ApplicationName",
            "channel_binding",
            "channelBinding");
    private static final Map<String, String> DEFAULTS = Map.of(
            "ApplicationName",
            "assay",
            "connectTimeout",
            "10",
            "loginTimeout",
            "30",
            "socketTimeout",
            "3600",
            "tcpKeepAlive",
            "true",
            "logServerErrorDetail",
            "false");

    private final String hosts;
    private final String database;
    private final Map<String, String> parameters = new HashMap<>();

    private PostgresAddress(Matcher parts) {
        hosts = parts.group("hosts");
        database = decode(Objects.requireNonNullElse(parts.group("database"), ""));
        for (String pair :
                Objects.requireNonNullElse(parts.group("parameters"), "").split("&")) {
            if (!pair.isEmpty()) {
                addParameter(pair.split("=", 2));
            }
        }
        Stream.of("user", "password")
                .filter(part -> parts.group(part) != null)
                .forEach(part -> parameters.put(part, decode(parts.group(part))));
    }

    public static PostgresAddress parse(String url) {
        Matcher parts = FORM.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed();
        }
        return new PostgresAddress(parts);
    }

    /** A variable that is a part of the URL is filled in after the parsing, so its value needs no escapes. */
    public static Connection connect(Place.Postgres place, Secrets secrets) throws SQLException {
        return connect(place, secrets, Map.of());
    }

    /** A connection that speaks the protocol of logical replication. */
    public static Connection connectToLog(Place.Postgres place, Secrets secrets) throws SQLException {
        return connect(
                place,
                secrets,
                Map.of("replication", "database", "assumeMinServerVersion", "10", "preferQueryMode", "simple"));
    }

    private static Connection connect(Place.Postgres place, Secrets secrets, Map<String, String> mode)
            throws SQLException {
        boolean whole = Secrets.isVariable(place.url());
        PostgresAddress address = parse(whole ? secrets.fill(place.url()) : place.url());
        UnaryOperator<String> fill = whole ? UnaryOperator.identity() : secrets::fill;
        Properties properties = new Properties();
        properties.putAll(DEFAULTS);
        properties.putAll(mode);
        address.parameters.forEach((name, value) -> properties.setProperty(name, fill.apply(value)));
        address.passwords().map(fill).forEach(secrets::hide);
        Optional.ofNullable(place.user()).ifPresent(user -> properties.setProperty("user", secrets.fill(user)));
        Optional.ofNullable(place.password())
                .ifPresent(password -> properties.setProperty("password", secrets.fill(password)));
        // The driver would look for a file in the home directory. With a client's certificate only its own factory
        // serves.
        properties.remove("sslrootcert", "system");
        if (properties.getProperty("sslmode", "").startsWith("verify-")
                && Stream.of("sslrootcert", "sslcert").noneMatch(properties::containsKey)) {
            properties.setProperty("sslfactory", PostgresTls.JAVAS_TRUST);
        }
        String hosts = fill.apply(address.hosts);
        if (!HOSTS.matcher(hosts).matches()) {
            throw malformed();
        }
        return DriverManager.getConnection(
                "jdbc:postgresql://" + hosts + "/"
                        + URLEncoder.encode(fill.apply(address.database), StandardCharsets.UTF_8),
                properties);
    }

    public Stream<String> passwords() {
        return PASSWORDS.stream().map(parameters::get).filter(Objects::nonNull);
    }

    private void addParameter(String[] pair) {
        String name = FROM_LIBPQ.getOrDefault(pair[0], pair[0]);
        if (!PARAMETERS.contains(name)) {
            // Its name may be the tail of a password that has an & in it.
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "The URL has a parameter that is not one of " + String.join(", ", PARAMETERS) + ". Remove it.");
        }
        parameters.put(name, pair.length == 1 ? "true" : decode(pair[1]));
    }

    /** As in libpq, a plus is a plus. */
    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static AssayException malformed() {
        return new AssayException(
                ErrorCode.SOURCE_FAILED,
                "The URL must be like postgres://USER:${PASSWORD}@HOST:5432/DATABASE, or one variable that holds it all, with any %, / and ? of a password percent-encoded.");
    }
}
