package dev.assay.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.Busy;
import dev.assay.api.Problem;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.runs.Range;
import dev.assay.client.FakeService.Answer;
import dev.assay.client.FakeService.Received;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiClientTest {
    private static final Answer NOTHING = Answer.json("{\"items\": []}");
    private static final Answer DONE = Answer.json("{\"message\": \"done\"}");
    private static final Answer BUSY = Answer.problem(ErrorCode.BUSY, "Too many.");

    private final FakeService service = new FakeService();

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void aValueStaysOneSegmentOrOneParameter() {
        ApiClient client = service.answering(DONE, NOTHING);

        client.registry().removeDataset("a/b?c #%sé", true);
        client.runs().newest("a&limit=1 +", 5);

        assertThat(service.lines())
                .containsExactly(
                        "DELETE /v1/datasets/a%2Fb%3Fc%20%23%25s%C3%A9?purge=true",
                        "GET /v1/runs?dataset=a%26limit%3D1%20%2B&limit=5");
    }

    @Test
    void aParameterIsLeftOutIfNullAndRepeatedForAList() {
        ApiClient client = service.answering(NOTHING, NOTHING);

        client.runs().newest(null, 5);
        client.silver().standings(new DatasetMajor("orders", 2), List.of(7L, 8L));

        assertThat(service.lines())
                .containsExactly("GET /v1/runs?limit=5", "GET /v1/standings/orders/2?batch=7&batch=8");
    }

    @Test
    void aListIsReadToItsLastPage() {
        ApiClient client = service.answering(
                Answer.json("{\"items\": [{\"name\": \"a\"}], \"next\": \"a&\"}"),
                Answer.json("{\"items\": [{\"name\": \"b\"}], \"next\": \"b\"}"),
                Answer.json("{\"items\": [{\"name\": \"c\"}]}"));

        assertThat(client.registry().datasets()).extracting(DatasetEntry::name).containsExactly("a", "b", "c");
        assertThat(service.lines())
                .containsExactly(
                        "GET /v1/datasets?limit=1000",
                        "GET /v1/datasets?limit=1000&after=a%26",
                        "GET /v1/datasets?limit=1000&after=b");
    }

    @Test
    void noPageIsLargerThanAServiceAllows() {
        ApiClient client = service.answering(NOTHING, NOTHING);

        client.tables().versions(TableName.parse("gold.sums"), 3);
        client.tables().versions(TableName.parse("gold.sums"), 1001);

        assertThat(service.lines())
                .containsExactly(
                        "GET /v1/tables/gold.sums/versions?limit=3", "GET /v1/tables/gold.sums/versions?limit=1000");
    }

    @ParameterizedTest
    @CsvSource({"day 1, day 1", "' día', %20d%C3%ADa"})
    void aKeyIsSentBesideTheOtherHeaders(String key, String sent) {
        LoadRequest load = new LoadRequest("orders", null, List.of("u1"), false);

        assertFails(() -> service.answering().ingest().load(load, key), ErrorCode.NOT_FOUND, "No answer.");

        Received request = service.requests.get(0);
        assertThat(request.headers().get("Idempotency-Key")).containsExactly(sent);
        assertThat(request.headers().get("Authorization")).containsExactly("Bearer secret");
        assertThat(request.headers().get("traceparent")).containsExactly("trace");
        assertThat(request.body()).contains("\"uploads\":[\"u1\"]");
    }

    @Test
    void aProblemBecomesAnErrorWithItsCodeAndWords() {
        ApiClient client = service.answering(
                Answer.problem(ErrorCode.UNKNOWN_DATASET, "There is no orders."),
                new Answer(409, Problem.MEDIA_TYPE, "{\"status\": 409, \"code\": \"NEWER\", \"detail\": \"New.\"}", 0),
                Answer.problem(ErrorCode.UNAUTHENTICATED, "No."));

        assertFails(() -> client.registry().dataset("orders"), ErrorCode.UNKNOWN_DATASET, "There is no orders.");
        assertFails(() -> client.registry().dataset("orders"), ErrorCode.INTERNAL, "New.");
        assertFails(() -> client.sources().pause("drop"), ErrorCode.UNAUTHENTICATED, "Check ASSAY_TOKEN");
    }

    @Test
    void aBusyServiceIsAnErrorUnlessThereIsAPolicy() {
        assertThatThrownBy(() -> service.answering(BUSY).sources().pause("drop"))
                .isInstanceOfSatisfying(
                        Busy.class, busy -> assertThat(busy.retryAfter()).hasSeconds(7));
        assertThat(service.requests).hasSize(1);
    }

    @Test
    void theSameRequestIsSentAgainForAsLongAsThePolicyWaits() {
        List<Duration> waits = new ArrayList<>();
        ApiClient client = service.answering(BUSY, BUSY, Answer.json("{\"run_id\": \"r1\"}"))
                .whenBusy((refusal, waited) -> waits.add(waited));

        assertThat(client.sources()
                        .backfill("drop", new Range("2026-01-01", null))
                        .runId())
                .isEqualTo("r1");

        assertThat(waits).hasSize(2).startsWith(Duration.ZERO);
        assertThat(service.requests)
                .hasSize(3)
                .allMatch(request -> request.body().contains("2026-01-01"));
    }

    @Test
    void anUploadIsSentOnlyOnce() {
        ApiClient client = service.answering(BUSY).whenBusy((refusal, waited) -> {});

        assertFails(
                () -> client.ingest().upload("orders", "a b.csv", out -> out.write("id\n".getBytes(UTF_8))),
                ErrorCode.BUSY,
                "Too many.");

        assertThat(service.lines()).containsExactly("POST /v1/uploads?name=a%20b.csv&dataset=orders");
        assertThat(service.requests.get(0).body()).isEqualTo("id\n");
    }

    @Test
    void anUploadThatFailsHalfWayDoesNotLookWhole() throws InterruptedException {
        ApiClient.Body failing = out -> {
            out.write(new byte[1 << 20]);
            throw new AssayException(ErrorCode.FILE_UNREADABLE, "The disk failed.");
        };

        assertFails(
                () -> service.answering().ingest().upload("orders", "a.csv", failing),
                ErrorCode.FILE_UNREADABLE,
                "The disk failed.");

        assertThat(service.brokenRequests.poll(30, TimeUnit.SECONDS)).isNotNull();
        assertThat(service.requests).isEmpty();
    }

    /** A run waits for ever for a service that is out of reach, so nothing else may pass for that. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | text/html                | <html>                | 0 | BAD_REPLY   | Unexpected character ('<'
            200 | application/json         | {"majors": "one"}     | 0 | BAD_REPLY   | GET /v1/datasets/orders
            200 | application/json         | {"majors": [{"major": | 0 | BAD_REPLY   | end-of-input
            409 | application/problem+json | no                    | 0 | BAD_REPLY   | Unrecognized token 'no'
            404 | text/html                | <html>                | 0 | BAD_REPLY   | HTTP 404
            503 | text/html                | <html>                | 0 | UNREACHABLE | HTTP 503
            200 | application/json         | {"majors": [{"major": | 9 | UNREACHABLE | out of reach
            """)
    void anUnreadableAnswerIsToldFromALostOne(
            int status, String type, String body, int lost, ErrorCode code, String cause) {
        ApiClient client = service.answering(new Answer(status, type, body, lost));

        assertFails(() -> client.registry().dataset("orders"), code, cause);
    }

    @Test
    void aPostWhoseAnswerIsLostIsNotSentAgain() {
        ApiClient client = service.answering(Answer.HANG_UP, DONE);

        assertFails(() -> client.sources().pause("drop"), ErrorCode.UNREACHABLE, "contract-service is out of reach");

        assertThat(service.requests).hasSize(1);
    }

    @Test
    void aStreamedResultThatIsCutShortFails() {
        ApiClient client = service.answering(new Answer(200, "application/json", "{\"rows\": []}", 9));

        assertFails(
                () -> client.tables().stream(new QueryRequest("SELECT 1", null), InputStream::readAllBytes),
                ErrorCode.UNREACHABLE,
                "query-service is out of reach");
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code, String words) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(words);
    }
}
