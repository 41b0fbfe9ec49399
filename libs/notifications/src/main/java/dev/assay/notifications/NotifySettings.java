package dev.assay.notifications;

import dev.assay.core.Labelled;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the operator has set up for notifications.
 *
 * @param allowedHosts names or addresses; {@code *.example.com} stands for every host below that domain
 * @param signingSecret base64, with or without the prefix {@code whsec_}
 * @param timeout for one HTTP request, or one step of a talk with the SMTP server
 * @param firstRetry the wait after the first failure; later waits grow from it
 */
public record NotifySettings(
        List<String> allowedHosts,
        String signingSecret,
        Optional<Smtp> smtp,
        Optional<GitHub> github,
        Duration timeout,
        int maxAttempts,
        Duration firstRetry) {

    public record Smtp(String host, int port, Tls tls, String from, Optional<Login> login) {}

    public enum Tls implements Labelled {
        STARTTLS,
        IMPLICIT,
        NONE
    }

    public record Login(String user, String password) {
        @Override
        public String toString() {
            return "Login[" + user + "]";
        }
    }

    public record GitHub(URI api, String token) {
        @Override
        public String toString() {
            return "GitHub[" + api + "]";
        }
    }

    public NotifySettings {
        allowedHosts = List.copyOf(allowedHosts);
    }

    /** Throws one error that names every variable that is wrong. */
    public static NotifySettings fromEnvironment(Map<String, String> env) {
        return new SettingsReader(env).read();
    }

    @Override
    public String toString() {
        return "NotifySettings[" + allowedHosts + ", " + smtp + ", " + github + "]";
    }
}
