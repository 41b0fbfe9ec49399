package dev.assay.notifications;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A target URI, read. Each kind prints without its secret parts. */
sealed interface Target {
    Pattern ADDRESS = Pattern.compile("[\\w'+=-]++(?:\\.[\\w'+=-]++)*+@[A-Za-z0-9-]++(?:\\.[A-Za-z0-9-]++)*+");
    Pattern REPOSITORY = Pattern.compile("//([A-Za-z0-9][\\w-]*/(?!\\.\\.?/?$)[\\w.-]+)/?");
    List<String> SLACK_HOSTS = List.of("hooks.slack.com", "hooks.slack-gov.com");

    record Webhook(URI url) implements Target {
        @Override
        public String toString() {
            return withoutPath(url);
        }
    }

    record Slack(URI url) implements Target {
        @Override
        public String toString() {
            return (isSlacks(url) ? "" : "slack+") + withoutPath(url);
        }
    }

    record Mailbox(String address) implements Target {
        @Override
        public String toString() {
            return "mailto:" + address;
        }
    }

    /** @param name as {@code owner/repo} */
    record Repository(String name) implements Target {
        @Override
        public String toString() {
            return "github://" + name;
        }
    }

    /** @param shown as much of the text as is safe to show */
    record Malformed(String shown, String reason) implements Target {
        @Override
        public String toString() {
            return shown;
        }
    }

    static Target parse(String text) {
        int colon = text.indexOf(':');
        String scheme = text.substring(0, Math.max(colon, 0)).toLowerCase(Locale.ROOT);
        String rest = text.substring(colon + 1);
        return switch (scheme) {
            case "http", "https", "slack+http", "slack+https" -> hook(scheme, rest);
            case "mailto" ->
                isAddress(rest)
                        ? new Mailbox(rest)
                        : new Malformed("mailto:…", "write one plain address, as in mailto:finance@example.com");
            case "github" -> {
                Matcher repository = REPOSITORY.matcher(rest);
                yield repository.matches()
                        ? new Repository(repository.group(1))
                        : new Malformed("github://…", "write a repository as github://owner/repo");
            }
            default ->
                new Malformed(
                        rest.startsWith("//") && scheme.matches("[a-z+]{1,16}") ? scheme + "://…" : "…",
                        "a target starts with https://, http://, slack+https://, slack+http://, mailto: or github://");
        };
    }

    static boolean isAddress(String text) {
        return text.length() <= 254 && ADDRESS.matcher(text).matches();
    }

    static Optional<URI> httpUrl(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> "http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    .filter(url -> url.getHost() != null && url.getRawUserInfo() == null)
                    .filter(url -> url.getPort() != 0 && url.getPort() <= 65_535);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static Target hook(String scheme, String rest) {
        return httpUrl(scheme.replace("slack+", "") + ":" + rest)
                .<Target>map(url -> scheme.startsWith("slack+") || isSlacks(url) ? new Slack(url) : new Webhook(url))
                .orElseGet(() -> new Malformed(
                        scheme + "://…",
                        "write a URL with a valid host and port, and no spaces, user or password, as in " + scheme
                                + "://hooks.example.com/finance"));
    }

    private static boolean isSlacks(URI url) {
        return SLACK_HOSTS.contains(url.getHost().toLowerCase(Locale.ROOT));
    }

    /** Many services besides Slack put a hook's secret in its path or query. */
    private static String withoutPath(URI url) {
        String origin = url.getScheme() + "://" + url.getRawAuthority();
        return url.toString().equals(origin) ? origin : origin + "/…";
    }
}
