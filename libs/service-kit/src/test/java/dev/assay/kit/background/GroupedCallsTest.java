package dev.assay.kit.background;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GroupedCallsTest {
    private final Queue<Runnable> threads = new ArrayDeque<>();
    private final List<List<String>> made = new ArrayList<>();
    private final List<CompletableFuture<String>> meanwhile = new ArrayList<>();
    private final GroupedCalls<String, String, String> calls = new GroupedCalls<>(threads::add, this::call);

    private List<String> call(String key, List<String> items) {
        made.add(items);
        if (items.contains("bad")) {
            meanwhile.add(calls.submit(key, "b"));
            meanwhile.add(calls.submit(key, "c"));
            throw new IllegalStateException("broken");
        }
        return items.stream().map(item -> key + item).toList();
    }

    @Test
    void whatComesDuringACallSharesTheNextAndNotItsFailure() {
        CompletableFuture<String> bad = calls.submit("x", "bad");
        CompletableFuture<String> other = calls.submit("y", "a");
        threads.forEach(Runnable::run);

        assertThat(made).containsExactly(List.of("bad"), List.of("b", "c"), List.of("a"));
        assertThat(bad).isCompletedExceptionally();
        assertThat(meanwhile).map(CompletableFuture::join).containsExactly("xb", "xc");
        assertThat(other).isCompletedWithValue("ya");
    }
}
