package dev.assay.query.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TicketsTest {
    private Instant now = Instant.EPOCH;
    private final Tickets tickets = new Tickets(() -> now);

    @Test
    void aTicketWorksOnceAndForAnHour() {
        String used = tickets.issue("token").code();
        String late = tickets.issue("token").code();

        now = now.plusSeconds(3599);
        assertThat(tickets.redeem(used)).contains("token");
        assertThat(tickets.redeem(used)).isEmpty();
        now = now.plusSeconds(1);
        assertThat(tickets.redeem(late)).isEmpty();
    }

    @Test
    void unusedOnesDoNotPileUp() {
        List<String> codes = IntStream.rangeClosed(0, Tickets.MOST)
                .mapToObj(i -> tickets.issue("token " + i).code())
                .toList();

        assertThat(tickets.redeem(codes.get(0))).isEmpty();
        assertThat(tickets.redeem(codes.get(1))).contains("token 1");
    }
}
