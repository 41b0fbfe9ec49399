package dev.assay.ingest.app.sources;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventRoomTest {
    private final EventRoom room = new EventRoom();

    private static int read(EventRoom.Seat seat, int bytes, int declared) throws IOException {
        return seat.read(new ByteArrayInputStream(new byte[bytes]), declared).length;
    }

    @Test
    void aRequestBeyondTheLimitIsRefusedUntilOneLeaves() {
        List<EventRoom.Seat> seats =
                Stream.generate(room::enter).limit(EventRoom.REQUESTS).toList();
        assertRefused(ErrorCode.BUSY, room::enter);

        seats.get(0).leave();
        room.enter();
        assertRefused(ErrorCode.BUSY, room::enter);
    }

    @Test
    void largeBodiesShareABudgetThatSmallOnesDoNotNeed() throws IOException {
        int large = 15 << 20;
        EventRoom.Seat first = room.enter();
        assertThat(read(first, large, 0)).isEqualTo(large);
        for (int i = 0; i < 3; i++) {
            assertThat(read(room.enter(), large, large)).isEqualTo(large);
        }
        assertRefused(ErrorCode.BUSY, () -> read(room.enter(), large, large));
        assertThat(read(room.enter(), 100, 0)).isEqualTo(100);

        first.leave();
        assertThat(read(room.enter(), large, large)).isEqualTo(large);
    }
}
