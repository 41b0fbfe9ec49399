package dev.assay.kit.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Revision;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PerRevisionTest {
    private final AtomicLong revision = new AtomicLong();
    private final AtomicInteger fetches = new AtomicInteger();

    @Test
    void aListIsFetchedOnceForEachRevision() {
        PerRevision<Integer> list = new PerRevision<>(() -> new Revision(revision.get()), fetches::incrementAndGet);

        assertThat(List.of(list.get(), list.get())).containsExactly(1, 1);
        revision.incrementAndGet();
        assertThat(List.of(list.get(), list.get())).containsExactly(2, 2);
    }

    @Test
    void oneThatChangedBetweenItsPagesIsFetchedAgain() {
        PerRevision<Integer> list = new PerRevision<>(() -> new Revision(revision.get()), () -> {
            revision.set(1);
            return fetches.incrementAndGet();
        });

        assertThat(List.of(list.get(), list.get(), list.get())).containsExactly(1, 2, 2);
    }
}
