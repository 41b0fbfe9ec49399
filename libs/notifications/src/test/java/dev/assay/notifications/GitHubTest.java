package dev.assay.notifications;

import static dev.assay.notifications.Samples.attempt;
import static dev.assay.notifications.Samples.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Json;
import dev.assay.notifications.GitHubSender.Issue;
import dev.assay.notifications.Receiver.Answer;
import dev.assay.notifications.Receiver.Request;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GitHubTest {
    private static final String TARGET = "github://team-checkout/orders";

    @AutoClose
    private final Receiver api = new Receiver();

    private final ManualClock clock = new ManualClock();
    private final NotifySettings settings =
            Samples.settings("ASSAY_GITHUB_TOKEN", "s3cret", "ASSAY_GITHUB_API_URL", api.url("/api/v3/"));
    private final List<Issue> issues = new CopyOnWriteArrayList<>();
    private volatile int statusOfCreation = 201;

    @BeforeEach
    void keepIssues() {
        api.follow(request -> {
            if (request.method().equals("POST")) {
                issues.add(0, Json.read(request.body(), Issue.class));
                return Answer.of(statusOfCreation, "{}");
            }
            long page = Long.parseLong(request.uri().getQuery().replaceFirst(".*&page=", ""));
            return Answer.of(
                    200,
                    Json.write(issues.stream()
                            .skip((page - 1) * GitHubSender.PAGE_SIZE)
                            .limit(GitHubSender.PAGE_SIZE)
                            .toList()));
        });
    }

    @Test
    void usersTextStaysInACodeBlock() throws Exception {
        send(event("orders@2 by @team\nblocked", "```", "@team #1 <img src=x>", "````"));

        Request creation = api.requests.get(1);
        assertThat(creation.uri()).hasPath("/api/v3/repos/team-checkout/orders/issues");
        assertThat(creation.headers().getFirst("Authorization")).isEqualTo("Bearer s3cret");
        assertThat(issues.get(0).title()).isEqualTo("orders@2 by @\u2060team blocked");
        Node marker = Parser.builder().build().parse(issues.get(0).body()).getFirstChild();
        assertThat(marker).isInstanceOf(HtmlBlock.class);
        assertThat(((FencedCodeBlock) marker.getNext()).getLiteral())
                .isEqualTo("orders@2 by @team\nblocked\n\n```\n@team #1 <img src=x>\n````\n");
        assertThat(marker.getNext().getNext()).isNull();
    }

    @Test
    void longTextIsCutBetweenCharactersToFit() throws Exception {
        send(event("📦".repeat(300), "`".repeat(70_000)));

        assertThat(issues.get(0).title()).hasSizeLessThanOrEqualTo(256).endsWith("📦…");
        assertThat(issues.get(0).body()).hasSizeLessThanOrEqualTo(65_536).contains("`…");
    }

    @Test
    void aRetryAfterALostAnswerOpensNoSecondIssue() throws Exception {
        statusOfCreation = 502;
        assertThat(Failures.of(settings, clock, TARGET).isPermanent()).isFalse();
        issues.addAll(0, Collections.nCopies(70, new Issue("newer", null)));

        send(event("blocked"));

        assertThat(issues).extracting(Issue::title).containsOnlyOnce("blocked");
        assertThat(api.requests.get(0).uri())
                .hasParameter("state", "all")
                .hasParameter("since", "2026-03-01T07:00:00Z");
    }

    @Test
    void aMarkerInUsersTextSilencesNothing() throws Exception {
        send(event("first", "<!-- assay-event: " + event("second").id() + " -->"));
        send(event("second"));

        assertThat(issues).extracting(Issue::title).containsExactly("second", "first");
    }

    @Test
    void aRateLimitIsToldFromALackOfRights() {
        String reset = Long.toString(clock.instant().getEpochSecond() + 300);
        api.answer(403, "{}", "x-ratelimit-remaining", "0", "x-ratelimit-reset", reset);
        assertThat(Failures.of(settings, clock, TARGET).retryAfter()).isEqualTo(Duration.ofMinutes(5));

        api.answer(403, "{\"message\": \"You have exceeded a secondary rate limit.\"}");
        assertThat(Failures.of(settings, clock, TARGET).retryAfter()).isEqualTo(Duration.ofMinutes(1));

        api.answer(
                403,
                "{\"message\": \"No access for s3cret\"}",
                "x-ratelimit-remaining",
                "9",
                "x-ratelimit-reset",
                reset);
        SendFailure denied = Failures.of(settings, clock, TARGET);
        assertThat(denied.isPermanent()).isTrue();
        assertThat(denied.reason()).contains("No access", "ASSAY_GITHUB_TOKEN").doesNotContain("s3cret");
    }

    @Test
    void anAnswerThatIsNotGitHubsIsNoDelivery() {
        api.answer(200, "<html>Sign in</html>");

        assertThat(Failures.of(settings, clock, TARGET).reason()).contains("ASSAY_GITHUB_API_URL");
    }

    private void send(Event event) throws Exception {
        new Channels(settings, clock).send(attempt(TARGET, event));
    }
}
