package dev.assay.cli.stack;

import dev.assay.api.query.SignIn;
import dev.assay.cli.shell.Subcommand;
import dev.assay.client.ApiClient;
import dev.assay.core.Service;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "console", description = "Print a link that signs a browser in to the web console, once.")
public final class ConsoleCommand extends Subcommand {
    record Link(String url, Instant expiresAt) {
        static Link to(URI frontDoor, ApiClient api) {
            SignIn signIn = api.access().signIn();
            return new Link(frontDoor.toString().replaceFirst("/+$", "") + signIn.path(), signIn.expiresAt());
        }
    }

    @Override
    public Integer call() {
        ApiClient api = api();
        Link link = Link.to(
                shell().remote()
                        .orElseGet(() -> shell().stack().access().orElseThrow().url(Service.QUERY)),
                api);
        terminal().result(link, () -> List.of(link.url()));
        return DONE;
    }
}
