package dev.assay.query;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.Busy;
import dev.assay.api.access.AccessRole;
import dev.assay.core.ErrorCode;
import dev.assay.kit.HeldWork;
import dev.assay.kit.access.TestAccess;
import dev.assay.kit.config.TestConfig;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class QuerySlotsTest {
    private final AtomicReference<AccessRole> role = new AtomicReference<>(AccessRole.ANALYST);
    private final QuerySlots slots =
            new QuerySlots(TestAccess.as(role::get), TestConfig.of(Map.of("ASSAY_MAX_QUERIES", "2")));

    @Test
    void aQueryBeyondCapacityIsTurnedAwayUnbegunAndAnsweredOnceThereIsRoom() {
        AtomicInteger begun = new AtomicInteger();
        try (HeldWork unused = running()) {
            try (HeldWork unusedToo = running()) {
                assertRefused(ErrorCode.BUSY, () -> slots.run(begun::incrementAndGet))
                        .hasMessageContaining("ASSAY_MAX_QUERIES allows (2)")
                        .isInstanceOfSatisfying(
                                Busy.class,
                                busy -> assertThat(busy.retryAfter()).hasSeconds(1));
            }

            assertThat(slots.run(begun::incrementAndGet)).isOne();
        }
    }

    @Test
    void aServiceNeedsNoSlot() {
        try (HeldWork unused = running();
                HeldWork unusedToo = running()) {
            role.set(AccessRole.SERVICE);

            assertThat(slots.run(() -> "answered")).isEqualTo("answered");
        }
    }

    @Test
    void aQueryThatFailsGivesItsSlotBack() {
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> slots.run(() -> {
                        throw new IOException("the client hung up");
                    }))
                    .hasMessage("the client hung up");
        }
    }

    private HeldWork running() {
        return new HeldWork(query -> slots.run(query::get));
    }
}
