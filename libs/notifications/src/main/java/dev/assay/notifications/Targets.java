package dev.assay.notifications;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;

/** Says whether a target can be told. It opens no connection, and its reasons hold no secret. */
public final class Targets {
    private final NotifySettings settings;

    public Targets(NotifySettings settings) {
        this.settings = settings;
    }

    /** The target without the path and query of its URL, which are often a secret. */
    public static String redacted(String target) {
        return Target.parse(target).toString();
    }

    /** Why the text can never be a target. */
    public Optional<String> malformed(String target) {
        return Target.parse(target) instanceof Target.Malformed malformed
                ? Optional.of(malformed.reason())
                : Optional.empty();
    }

    /** Why nothing would be sent to the target under these settings; a malformed one has a reason too. */
    public Optional<String> undeliverable(String target) {
        return undeliverable(Target.parse(target));
    }

    Optional<String> undeliverable(Target target) {
        if (target instanceof Target.Webhook webhook) {
            return notAllowed(webhook.url());
        }
        if (target instanceof Target.Slack slack) {
            return notAllowed(slack.url());
        }
        if (target instanceof Target.Mailbox) {
            return settings.smtp().isPresent()
                    ? Optional.empty()
                    : Optional.of("e-mail is not set up; set %s and %s"
                            .formatted(SettingsReader.SMTP_HOST, SettingsReader.SMTP_FROM));
        }
        if (target instanceof Target.Repository) {
            return settings.github().isPresent()
                    ? notAllowed(settings.github().get().api())
                    : Optional.of("GitHub is not set up; set " + SettingsReader.GITHUB_TOKEN);
        }
        return Optional.of(((Target.Malformed) target).reason());
    }

    private Optional<String> notAllowed(URI url) {
        String host = url.getHost().toLowerCase(Locale.ROOT);
        boolean allowed = settings.allowedHosts().stream()
                .map(entry -> entry.toLowerCase(Locale.ROOT))
                .anyMatch(entry -> entry.startsWith("*.") ? host.endsWith(entry.substring(1)) : host.equals(entry));
        return allowed
                ? Optional.empty()
                : Optional.of("the host %s is not allowed; add it to %s".formatted(host, SettingsReader.ALLOWED_HOSTS));
    }
}
