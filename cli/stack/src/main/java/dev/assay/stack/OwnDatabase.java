package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.core.PostgresTls;
import dev.assay.core.Service;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The PostgreSQL of a deployment that has no home, whose passwords are in the environment. */
public final class OwnDatabase {
    private OwnDatabase() {}

    /** @param url holds no secret */
    public record Provisioned(String url, List<String> roles) {}

    public static Administration administration(StackSettings settings, Consumer<String> progress) {
        if (settings.value(Addresses.POSTGRES_URL).isEmpty()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "With ASSAY_URL set, this works on a deployment's database and lake directly. Set "
                            + Addresses.POSTGRES_URL
                            + " to an administrator's JDBC URL, or unset ASSAY_URL to use a home.");
        }
        return new Administration(
                urlOf(settings),
                new Properties(),
                new Programs(settings, progress),
                () -> provision(settings),
                () -> settings.value(variable(AnalystAccess.ROLE)).orElseThrow());
    }

    /** Creates what is missing, as {@code assay up} does, and sets every role's password. */
    public static Provisioned provision(StackSettings settings) {
        List<String> roles = Stream.concat(
                        Stream.of(Service.values()).map(Service::schema), Stream.of(AnalystAccess.ROLE))
                .toList();
        List<String> missing = new ArrayList<>(List.of(Addresses.POSTGRES_URL));
        roles.forEach(role -> missing.add(variable(role)));
        missing.removeIf(name -> settings.value(name).isPresent());
        if (!missing.isEmpty()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID, "Set " + String.join(", ", missing) + ". Nothing was changed.");
        }
        PostgresUrl url = urlOf(settings);
        Map<String, String> passwords = new TreeMap<>();
        roles.forEach(role -> passwords.put(role, settings.value(variable(role)).orElseThrow()));
        try {
            try (Connection server = PostgresUrl.connect(url.forAdministration(), new Properties())) {
                Provisioning.createDatabase(server);
            }
            try (Connection database = PostgresUrl.connect(url.forAdministrationOfAssay(), new Properties())) {
                Provisioning.claim(database, "none: a deployment");
                Provisioning.createRolesAndSchemas(database, passwords);
            }
        } catch (IOException | SQLException e) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "Could not set up postgres at %s: %s\nThe user in %s needs CREATEDB and CREATEROLE."
                            .formatted(url.forDisplay(), e.getMessage(), Addresses.POSTGRES_URL),
                    e);
        }
        return new Provisioned(url.forDisplay(), roles);
    }

    private static PostgresUrl urlOf(StackSettings settings) {
        String given = settings.value(Addresses.POSTGRES_URL).orElseThrow();
        boolean tls = settings.value(Certificates.CERTIFICATE).isPresent()
                && settings.value(Certificates.PROVIDED_BY).isEmpty();
        return new PostgresUrl(tls ? PostgresTls.verified(given, settings.ca()) : given);
    }

    private static String variable(String role) {
        return role.toUpperCase(Locale.ROOT) + "_DB_PASSWORD";
    }
}
