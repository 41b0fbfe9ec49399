package dev.assay.notifications;

import java.time.Clock;
import java.util.Optional;

/** Sends an attempt by the channel that its target names, if the settings allow it. */
final class Channels {
    private final Targets targets;
    private final WebhookSender webhooks;
    private final SlackSender slack;
    private final Optional<MailSender> mail;
    private final Optional<GitHubSender> github;

    Channels(NotifySettings settings, Clock clock) {
        Http http = new Http(settings.timeout(), clock);
        this.targets = new Targets(settings);
        this.webhooks = new WebhookSender(http, settings.signingSecret(), clock);
        this.slack = new SlackSender(http);
        this.mail = settings.smtp().map(smtp -> new MailSender(smtp, settings.timeout()));
        this.github = settings.github().map(account -> new GitHubSender(http, account));
    }

    void send(Attempt attempt) throws SendFailure, InterruptedException {
        Target target = attempt.target();
        Optional<String> obstacle = targets.undeliverable(target);
        if (obstacle.isPresent()) {
            throw SendFailure.permanent(obstacle.get());
        }
        if (target instanceof Target.Webhook webhook) {
            webhooks.send(webhook.url(), attempt.event(), attempt.recipient());
        } else if (target instanceof Target.Slack hook) {
            slack.send(hook.url(), attempt.event());
        } else if (target instanceof Target.Mailbox mailbox) {
            mail.orElseThrow().send(mailbox, attempt.event());
        } else {
            github.orElseThrow().send((Target.Repository) target, attempt.event(), attempt.queuedAt());
        }
    }
}
