package dev.assay.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventTest {

    @Test
    void anIdDependsOnThePartsAndWhereTheyEnd() {
        assertThat(Event.idOf("ab", "c"))
                .isEqualTo("evt_825825018f58e795ae2d3d8df6a87956")
                .isNotEqualTo(Event.idOf("a", "bc"));
    }

    @Test
    void anIdMustBeSafeInAHeader() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Event("a\nb", "batch.blocked", Instant.EPOCH, null, "", List.of(), Details.NONE))
                .withMessageContaining("Event.idOf");
    }
}
