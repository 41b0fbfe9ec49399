package dev.assay.notifications;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.notifications.NotifySettings.GitHub;
import dev.assay.notifications.NotifySettings.Login;
import dev.assay.notifications.NotifySettings.Smtp;
import dev.assay.notifications.NotifySettings.Tls;
import java.net.URI;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the settings from environment variables. Its errors quote no value, as a misplaced one may be a secret. */
final class SettingsReader {
    static final String ALLOWED_HOSTS = "ASSAY_NOTIFY_ALLOWED_HOSTS";
    static final String SECRET = "ASSAY_NOTIFY_SECRET";
    static final String TIMEOUT = "ASSAY_NOTIFY_TIMEOUT";
    static final String SMTP_HOST = "ASSAY_SMTP_HOST";
    static final String SMTP_PORT = "ASSAY_SMTP_PORT";
    static final String SMTP_TLS = "ASSAY_SMTP_TLS";
    static final String SMTP_FROM = "ASSAY_SMTP_FROM";
    static final String SMTP_USER = "ASSAY_SMTP_USER";
    static final String SMTP_PASSWORD = "ASSAY_SMTP_PASSWORD";
    static final String GITHUB_TOKEN = "ASSAY_GITHUB_TOKEN";

    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]+)*|\\[[0-9A-Fa-f:.]+]");

    private final Map<String, String> env;
    private final List<String> problems = new ArrayList<>();

    SettingsReader(Map<String, String> env) {
        this.env = env;
    }

    NotifySettings read() {
        NotifySettings settings = new NotifySettings(
                allowedHosts(),
                secret(),
                smtp(),
                github(),
                duration(TIMEOUT).orElse(Duration.ofSeconds(10)),
                number("ASSAY_NOTIFY_MAX_ATTEMPTS", 100).orElse(12),
                duration("ASSAY_NOTIFY_FIRST_RETRY").orElse(Duration.ofSeconds(2)));
        if (!problems.isEmpty()) {
            throw new AssayException(ErrorCode.SETTING_INVALID, String.join("\n", problems));
        }
        return settings;
    }

    private List<String> allowedHosts() {
        List<String> hosts = Arrays.stream(value(ALLOWED_HOSTS).orElse("").split(","))
                .map(String::strip)
                .filter(host -> !host.isEmpty())
                .toList();
        require(
                hosts.stream()
                        .allMatch(host ->
                                HOST.matcher(host.replaceFirst("^\\*\\.", "")).matches()),
                ALLOWED_HOSTS,
                "hosts between commas, with no scheme, port or path, such as hooks.slack.com,*.example.com");
        return hosts;
    }

    private String secret() {
        String secret = value(SECRET).orElse("");
        require(WebhookSender.key(secret).isPresent(), SECRET, WebhookSender.SECRET_FORM);
        return secret;
    }

    private Optional<Smtp> smtp() {
        Optional<String> host = value(SMTP_HOST);
        if (host.isEmpty()) {
            return Optional.empty();
        }
        require(HOST.matcher(host.get()).matches(), SMTP_HOST, "a host alone; the port goes in " + SMTP_PORT);
        Tls tls = parsed(SMTP_TLS, "starttls, implicit or none", text -> Labelled.find(Tls.class, text))
                .orElse(Tls.STARTTLS);
        int usualPort = switch (tls) {
            case STARTTLS -> 587;
            case IMPLICIT -> 465;
            case NONE -> 25;
        };
        String from = value(SMTP_FROM).orElse("");
        require(Target.isAddress(from), SMTP_FROM, "the sender's address, such as assay@example.com");
        Optional<String> user = value(SMTP_USER);
        Optional<String> password = Optional.ofNullable(env.get(SMTP_PASSWORD)).filter(text -> !text.isEmpty());
        require(user.isPresent() == password.isPresent(), SMTP_USER, "set together with " + SMTP_PASSWORD);
        Optional<Login> login = user.flatMap(name -> password.map(secret -> new Login(name, secret)));
        return Optional.of(new Smtp(host.get(), number(SMTP_PORT, 65_535).orElse(usualPort), tls, from, login));
    }

    private Optional<GitHub> github() {
        URI api = parsed(
                        "ASSAY_GITHUB_API_URL",
                        "an http or https URL with no password or query, such as https://github.example.com/api/v3",
                        text -> Target.httpUrl(text.replaceFirst("/+$", ""))
                                .filter(url -> url.getRawQuery() == null && url.getRawFragment() == null))
                .orElse(URI.create("https://api.github.com"));
        return parsed(
                        GITHUB_TOKEN,
                        "a token alone, with no spaces",
                        text -> Optional.of(text).filter(token -> token.matches("\\p{Graph}+")))
                .map(token -> new GitHub(api, token));
    }

    private Optional<Integer> number(String name, int largest) {
        return parsed(
                name,
                "a whole number from 1 to " + largest,
                text -> Optional.of(text)
                        .filter(digits -> digits.matches("[0-9]{1,9}"))
                        .map(Integer::valueOf)
                        .filter(number -> number >= 1 && number <= largest));
    }

    private Optional<Duration> duration(String name) {
        return parsed(name, "an ISO 8601 duration from PT0.001S to PT1H, such as PT10S", text -> {
            try {
                return Optional.of(Duration.parse(text))
                        .filter(time -> time.compareTo(Duration.ofMillis(1)) >= 0)
                        .filter(time -> time.compareTo(Duration.ofHours(1)) <= 0);
            } catch (DateTimeParseException e) {
                return Optional.empty();
            }
        });
    }

    private <T> Optional<T> parsed(String name, String form, Function<String, Optional<T>> parser) {
        Optional<T> parsed = value(name).flatMap(parser);
        require(parsed.isPresent() || value(name).isEmpty(), name, form);
        return parsed;
    }

    private void require(boolean holds, String name, String form) {
        if (!holds) {
            problems.add(name + " must be " + form + ".");
        }
    }

    private Optional<String> value(String name) {
        return Optional.ofNullable(env.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }
}
