package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** An administrator's JDBC URL, and the URLs that follow from it. */
final class PostgresUrl {
    static final String DATABASE = "assay";

    private static final Pattern FORM = Pattern.compile("(jdbc:postgresql://[^/?@]+/)([^/?@]*)(?:\\?(.*))?");

    private final String text;
    private final String server;
    private final List<String> parameters;

    PostgresUrl(String text) {
        Matcher parts = check(text);
        this.text = text;
        this.server = parts.group(1);
        this.parameters = parts.group(3) == null
                ? List.of()
                : Arrays.asList(parts.group(3).split("&"));
    }

    /** The message leaves the text out, since it may hold a password. */
    static Matcher check(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    Addresses.POSTGRES_URL
                            + " must look like jdbc:postgresql://HOST:5432/postgres?user=ADMIN&password=SECRET.");
        }
        return parts;
    }

    static Connection connect(String jdbcUrl, Properties properties) throws SQLException {
        properties.setProperty("loginTimeout", "10");
        // The driver's own complaint about a URL would repeat it, with its password.
        if (Driver.parseURL(jdbcUrl, properties) == null) {
            throw new SQLException("the driver can't read the URL; check its port, and percent-encode its parameters");
        }
        return new Driver().connect(jdbcUrl, properties);
    }

    String forAdministration() {
        return text;
    }

    String forAdministrationOfAssay() {
        return forAdministrationOf(DATABASE);
    }

    String forAdministrationOf(String database) {
        return server + database + (parameters.isEmpty() ? "" : "?" + String.join("&", parameters));
    }

    /** Keeps how to connect, such as TLS, and drops who connects and to which schema. */
    String forServices() {
        return withParameters(parameters.stream()
                .filter(parameter -> !parameter.matches("(?i)(user|password|currentSchema)=.*"))
                .toList());
    }

    String forDisplay() {
        return server + DATABASE;
    }

    private String withParameters(List<String> kept) {
        return forDisplay() + (kept.isEmpty() ? "" : "?" + String.join("&", kept));
    }
}
