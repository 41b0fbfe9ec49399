package dev.assay.query.console;

import static dev.assay.kit.Threads.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Service;
import dev.assay.kit.TestClock;
import dev.assay.kit.database.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TicketsIT {
    private static final String TOKEN = "a-token-of-somebody";

    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.QUERY);

    private final TestClock clock = new TestClock();
    private final Tickets tickets = new Tickets(DATABASE.jdbi(), clock);

    @Test
    void aTicketWorksOnceAtAnyReplica() {
        String code = tickets.issue(TOKEN).code();

        List<Optional<String>> answers = atOnce(4, replica -> new Tickets(DATABASE.jdbi(), clock).redeem(code));

        assertThat(answers.stream().flatMap(Optional::stream)).containsExactly(TOKEN);
    }

    @Test
    void itWorksForAnHour() {
        String prompt = tickets.issue(TOKEN).code();
        String late = tickets.issue(TOKEN).code();

        clock.advance(Duration.ofMinutes(59));
        assertThat(tickets.redeem(prompt)).contains(TOKEN);
        clock.advance(Duration.ofMinutes(1));
        assertThat(tickets.redeem(late)).isEmpty();
    }

    @Test
    void theDatabaseHasNothingThatSignsIn() {
        String code = tickets.issue(TOKEN).code();

        assertThat(DATABASE.column("SELECT t::text || encode(sealed_token, 'escape') FROM console_tickets t"))
                .singleElement()
                .asString()
                .doesNotContain(code, TOKEN);
        assertThat(tickets.redeem(DATABASE.column("SELECT code_sha256 FROM console_tickets")
                        .get(0)))
                .isEmpty();
    }

    @Test
    void aNewTicketClearsAwayTheExpiredAndAllButTheNewestThousand() {
        tickets.issue(TOKEN);
        clock.advance(Duration.ofHours(1));
        tickets.issue(TOKEN);
        assertThat(DATABASE.column("SELECT count(*) FROM console_tickets")).containsExactly("1");

        DATABASE.jdbi()
                .useHandle(handle -> handle.execute(
                        "INSERT INTO console_tickets SELECT n, '', ? FROM generate_series(1, 1000) n",
                        clock.instant().plusSeconds(60)));
        String newest = tickets.issue(TOKEN).code();

        assertThat(DATABASE.column("SELECT count(*) FROM console_tickets")).containsExactly("1000");
        assertThat(tickets.redeem(newest)).contains(TOKEN);
    }
}
