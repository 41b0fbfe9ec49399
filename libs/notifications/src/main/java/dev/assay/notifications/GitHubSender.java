package dev.assay.notifications;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.assay.core.Json;
import dev.assay.notifications.NotifySettings.GitHub;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens an issue for an event, unless the repository has one for it already. */
final class GitHubSender {
    static final int PAGE_SIZE = 50;

    private static final int MOST_PAGES = 40;
    private static final int KEPT_BYTES = 16 << 20;
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);
    private static final Duration RATE_LIMIT_PAUSE = Duration.ofMinutes(1);
    private static final int LONGEST_TITLE = 250;
    /** With two fences as long as itself, it still fits in the 65,536 characters of a body. */
    private static final int LONGEST_TEXT = 20_000;

    private static final Pattern MENTION = Pattern.compile("(?<![A-Za-z0-9])@");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    record Issue(@Nullable String title, @Nullable String body) {}

    record Refusal(@Nullable String message) {}

    private final Http http;
    private final GitHub github;

    GitHubSender(Http http, GitHub github) {
        this.http = http;
        this.github = github;
    }

    void send(Target.Repository repository, Event event, Instant queuedAt) throws SendFailure, InterruptedException {
        String issues = github.api() + "/repos/" + repository.name() + "/issues";
        String marker = "<!-- assay-event: " + event.id() + " -->";
        if (!hasIssue(issues, marker, queuedAt)) {
            call(Http.post(URI.create(issues), Json.write(new Issue(title(event), marker + "\n\n" + fenced(event)))));
        }
    }

    /** Lists and does not search, since GitHub's search index lags behind a new issue. */
    private boolean hasIssue(String issues, String marker, Instant queuedAt) throws SendFailure, InterruptedException {
        Instant since = queuedAt.minus(CLOCK_SKEW).truncatedTo(ChronoUnit.SECONDS);
        for (int page = 1; page <= MOST_PAGES; page++) {
            String url = issues + "?state=all&since=" + since + "&per_page=" + PAGE_SIZE + "&page=" + page;
            Issue[] listed = read(call(HttpRequest.newBuilder(URI.create(url))), Issue[].class)
                    .orElseThrow(
                            () -> SendFailure.passing("the answer was no list of issues; check ASSAY_GITHUB_API_URL"));
            // Only the start counts, where users' text cannot put another event's marker.
            if (Arrays.stream(listed).map(Issue::body).anyMatch(body -> body != null && body.startsWith(marker))) {
                return true;
            }
            if (listed.length < PAGE_SIZE) {
                return false;
            }
        }
        throw SendFailure.permanent(
                "%d or more issues changed since the event, too many to look through for its own; open it by hand"
                        .formatted(MOST_PAGES * PAGE_SIZE));
    }

    private Reply call(HttpRequest.Builder request) throws SendFailure, InterruptedException {
        Reply reply = http.send(
                request.header("Authorization", "Bearer " + github.token())
                        .header("Accept", "application/vnd.github+json")
                        .header("X-GitHub-Api-Version", "2022-11-28"),
                KEPT_BYTES);
        if (reply.isSuccess()) {
            return reply;
        }
        String message =
                read(reply, Refusal.class).map(Refusal::message).orElse("").replace(github.token(), "…");
        Optional<Duration> pause = rateLimitPause(reply, message);
        if (pause.isPresent()) {
            throw SendFailure.passing("HTTP " + reply.status() + ": over GitHub's rate limit", pause.get());
        }
        boolean denied = reply.status() == 401 || reply.status() == 403 || reply.status() == 404;
        throw reply.failure(
                denied
                        ? "%s; check that %s may read and write this repository's issues"
                                .formatted(message, SettingsReader.GITHUB_TOKEN)
                        : message);
    }

    /** GitHub answers 403 to a rate limit as well as to a lack of rights, and may say which in words alone. */
    private static Optional<Duration> rateLimitPause(Reply reply, String message) {
        if (reply.status() != 403 && reply.status() != 429) {
            return Optional.empty();
        }
        return reply.retryAfter()
                .or(() -> reply.number("x-ratelimit-remaining")
                        .filter(remaining -> remaining == 0)
                        .flatMap(none -> reply.number("x-ratelimit-reset"))
                        .map(reset -> Duration.between(reply.receivedAt(), Instant.ofEpochSecond(reset))))
                .or(() -> Optional.of(RATE_LIMIT_PAUSE)
                        .filter(pause -> reply.status() == 429 || message.contains("rate limit")));
    }

    private static <T> Optional<T> read(Reply reply, Class<T> type) {
        try {
            return Optional.ofNullable(Json.MAPPER.readValue(reply.body(), type));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** A title has no escapes, so an invisible word joiner keeps an at sign from calling anyone. */
    private static String title(Event event) {
        String title = PlainText.oneLine(MENTION.matcher(event.subject()).replaceAll("@\u2060"), LONGEST_TITLE);
        return title.isEmpty() ? event.type() : title;
    }

    /** In a code block Markdown, HTML, mentions and references are all plain text. */
    private static String fenced(Event event) {
        String text = PlainText.clipped(PlainText.of(event), LONGEST_TEXT);
        int longestRun = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longestRun + 1));
        return fence + "text\n" + text + "\n" + fence + "\n";
    }
}
