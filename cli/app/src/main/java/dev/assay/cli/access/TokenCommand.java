package dev.assay.cli.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Token;
import dev.assay.api.access.TokenRequest;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Make, list and revoke tokens.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {TokenCommand.Create.class, TokenCommand.Listing.class, TokenCommand.Revoke.class})
public final class TokenCommand {

    @Command(name = "create", description = "Print a new token. It is shown this once; use it as ASSAY_TOKEN.")
    static final class Create extends Subcommand {
        @Option(
                names = "--role",
                required = true,
                paramLabel = "ROLE",
                description = "admin, engineer, developer, producer or analyst.")
        AccessRole role;

        @Option(
                names = "--layers",
                arity = "1..*",
                split = ",",
                paramLabel = "LAYER",
                description = "What an analyst may read (gold,platinum).")
        List<Layer> layers = new ArrayList<>();

        @Option(
                names = "--datasets",
                arity = "1..*",
                split = ",",
                paramLabel = "DATASET",
                description = "A producer's own.")
        List<String> datasets = new ArrayList<>();

        @Option(names = "--name", paramLabel = "NAME", description = "Whose it is, for the audit log.")
        @Nullable
        String name;

        @Option(names = "--expires", paramLabel = "TIME", description = "How long it lasts, such as P90D (for good).")
        @Nullable
        String expires;

        @Override
        public Integer call() {
            Token token = api().access().createToken(new TokenRequest(role, name, layers, datasets, expires));
            terminal().result(token, () -> List.of(String.valueOf(token.token())));
            terminal().note("It is not shown again. To end it: assay token revoke " + token.id());
            return DONE;
        }
    }

    @Command(name = "list", description = "List the tokens, without their secrets.")
    static final class Listing extends Subcommand {
        @Override
        public Integer call() {
            List<Token> tokens = api().access().tokens();
            TextTable table = TextTable.headed("id", "name", "role", "limited to", "made", "expires", "revoked");
            tokens.forEach(token -> table.add(
                    token.id(),
                    token.name(),
                    token.role().label(),
                    Stream.concat(token.layers().stream().map(Layer::label), token.datasets().stream())
                            .collect(Collectors.joining(", ")),
                    token.createdAt(),
                    token.expiresAt(),
                    token.revokedAt()));
            terminal().result(tokens, table::lines);
            return DONE;
        }
    }

    @Command(name = "revoke", description = "End a token at once.")
    static final class Revoke extends Subcommand {
        @Parameters(paramLabel = "TOKEN", description = "Its id or its name, as `token list` shows them.")
        String which;

        @Override
        public Integer call() {
            // The secret itself holds no id, and must not reach the audit log.
            if (which.matches("assay_\\p{XDigit}{64}")) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "Give the token's id or name, not its secret. `assay token list` shows them.");
            }
            return Changed.report(shell(), api().access().revokeToken(which));
        }
    }
}
