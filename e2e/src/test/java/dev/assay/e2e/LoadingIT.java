package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnSharedStack
class LoadingIT {
    private static void apply(String dataset, String... models) {
        Path project = stack.project(
                dataset,
                "name: id, logicalType: integer, primaryKey: true",
                "name: n, logicalType: integer, required: true");
        stack.write(dataset + "/gold/" + dataset + "_sum.sql", "SELECT sum(n) AS total FROM silver." + dataset);
        for (int i = 0; i < models.length; i += 2) {
            stack.write(dataset + "/" + models[i], models[i + 1]);
        }
        stack.assay("apply", project).exits(0);
    }

    private static List<JsonNode> atOnce(int clients, IntFunction<Result> command) {
        return IntStream.range(0, clients)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> command.apply(i), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(result -> result.join().exits(0).json())
                .toList();
    }

    @Test
    void aBlockedBatchStaysInBronzeAndHoldsUpNoOther() {
        apply("gated");
        stack.load("gated", "id,n\n1,1\n").exits(0);
        String bad = "id,n\n1,100\n2,x\n";
        stack.load("gated", bad)
                .exits(1)
                .says(
                        "blocked  gated, batch 2: 1 of 2 rows (50%) break contract 1.0.0; the limit is 5%",
                        "1 rejected, 1 held");
        JsonNode repeat = stack.load("gated", bad, "--json").exits(1).json();
        assertThat(List.of(
                        repeat.path("status").asText(), repeat.path("batch_id").asText()))
                .containsExactly("blocked", "2");
        stack.load("gated", "id,m\n3,3\n").exits(1).says("lacks the required column n");

        assertThat(stack.rows("SELECT (SELECT count(*) FROM bronze.gated), total FROM gold.gated_sum"))
                .containsExactly("4,1");
        stack.assay("rejects", "gated").exits(0).says("n: not an integer");
        stack.load("gated", "id,n\n4,4\n").exits(0);
        assertThat(stack.rows("FROM gold.gated_sum")).containsExactly("5");
        assertThat(stack.assay("runs", "--dataset", "gated", "--json").json())
                .map(run -> run.path("status").asText())
                .containsExactly("published", "blocked", "blocked", "blocked", "published");
    }

    @Test
    void aKeyLoadsOnceAndRefusesOtherContent() {
        apply("keyed");
        stack.load("keyed", "id,n\n1,1\n", "--key", "März 1").exits(0).says("published");
        stack.assayWith(Map.of(), "id,n\n1,1\n", "load", "keyed", "-", "--key", "März 1")
                .exits(0)
                .says("already loaded");
        stack.load("keyed", "id,n\n1,2\n", "--key", "März 1")
                .exits(2)
                .says("batch 1 of keyed, which has other content");
        stack.load("keyed", "id,n\n1,1\n", "--key", "März 1", "--again")
                .exits(0)
                .says("batch 2", "1 unchanged");
    }

    @Test
    void ofManyBatchesAtOnceTheLastToLandWinsInSilverAndGold() {
        apply("crowded");
        List<JsonNode> runs =
                atOnce(6, i -> stack.load("crowded", "id,n\n1," + i + "\n" + (i + 2) + ",100\n", "--json"));
        int last =
                runs.stream().map(run -> run.path("batch_id").asInt()).toList().indexOf(6);
        assertThat(stack.rows("SELECT n, _batch_id FROM silver.crowded WHERE id = 1"))
                .containsExactly(last + ",6");
        assertThat(stack.rows("FROM gold.crowded_sum")).containsExactly(String.valueOf(600 + last));
    }

    @Test
    void aFailingModelKeepsItsLastVersionAndStopsWhatIsDownstream() {
        apply(
                "chained",
                "gold/chained_small.sql",
                "SELECT total::TINYINT AS small FROM gold.chained_sum",
                "platinum/deep/chained_twice.sql",
                "SELECT small * 2 AS twice FROM gold.chained_small");
        stack.load("chained", "id,n\n1,5\n").exits(0);
        stack.load("chained", "id,n\n2,500\n")
                .exits(1)
                .says("gold.chained_small: failed, Conversion Error", "platinum.chained_twice: skipped");
        assertThat(stack.rows("FROM gold.chained_sum, platinum.chained_twice")).containsExactly("505,10");
        stack.load("chained", "id,n\n2,1\n").exits(0);
        assertThat(stack.rows("FROM platinum.chained_twice")).containsExactly("12");
    }

    @Test
    void anUnreadableFileFailsAtOnceAndIsKept() {
        apply("muddled");
        JsonNode run = stack.load("muddled", "id,n,N\n1,2,3\n", "--json")
                .exits(2)
                .says("\"n\" and \"N\"")
                .json();
        assertThat(List.of(run.path("status").asText(), run.at("/error/code").asText()))
                .containsExactly("failed", "FILE_UNREADABLE");
        assertThat(lake.under("landing/default/1/muddled")).isNotEmpty();
        assertThat(stack.rows("SELECT count(*) FROM bronze.muddled")).containsExactly("0");
    }

    @Test
    void aPipeThatBreaksLoadsNothing() {
        apply("piped");
        InputStream breaking = new SequenceInputStream(
                new ByteArrayInputStream(("id,n\n" + "1,1\n".repeat(200_000)).getBytes(StandardCharsets.UTF_8)),
                new FilterInputStream(InputStream.nullInputStream()) {
                    @Override
                    public int read(byte[] buffer, int offset, int length) throws IOException {
                        throw new IOException("the disk failed");
                    }
                });
        stack.assayWith(Map.of(), breaking, "load", "piped", "-").exits(2).says("the disk failed");
        String runId = stack.load("piped", "id,n\n1,1\n", "--no-wait", "--json")
                .exits(0)
                .json()
                .path("run_id")
                .asText();
        stack.assay("runs", runId, "--wait").exits(0).says("piped, batch 1", "1 row read");
    }
}
