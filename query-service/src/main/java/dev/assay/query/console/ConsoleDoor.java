package dev.assay.query.console;

import dev.assay.api.Problem;
import dev.assay.api.query.SignIn;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.kit.rest.Problems;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.time.Clock;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;

/** The console's ways in, which need no token. Its files are static resources. */
@Singleton
public class ConsoleDoor {
    private static final String HOME = "/console/";

    private final Tickets tickets;

    private record Admission(String token) {}

    ConsoleDoor(Jdbi jdbi, Clock clock) {
        this.tickets = new Tickets(jdbi, clock);
    }

    SignIn invite(String token) {
        Tickets.Ticket ticket = tickets.issue(token);
        // A browser sends no server what follows the #, so no access log has it.
        return new SignIn(HOME + "#/sign-in/" + ticket.code(), ticket.expiresAt());
    }

    void install(@Observes Router router) {
        router.getWithRegex("/|/console").order(0).handler(call -> call.redirect(HOME));
        router.post(HOME + "sign-in").order(0).blockingHandler(this::admit, false);
    }

    private void admit(RoutingContext call) {
        Optional.ofNullable(call.request().getHeader("Assay-Ticket"))
                .flatMap(tickets::redeem)
                .ifPresentOrElse(
                        token -> call.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON)
                                .end(Json.write(new Admission(token))),
                        () -> Problems.send(
                                call,
                                Problem.of(
                                        ErrorCode.UNAUTHENTICATED,
                                        "This link has been used, or is too old. `assay console` prints another.")));
    }
}
