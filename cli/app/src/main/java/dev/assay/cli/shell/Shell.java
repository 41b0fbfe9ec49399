package dev.assay.cli.shell;

import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.stack.LocalStack;
import dev.assay.stack.StackAccess;
import dev.assay.stack.StackSettings;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a command runs in.
 *
 * @param installation the folder with the services' jars and the examples
 */
public record Shell(Map<String, String> environment, Path installation, InputStream in, Terminal terminal)
        implements Surroundings {

    public static Shell ofThisProcess() {
        return new Shell(
                System.getenv(),
                Path.of(System.getProperty("assay.installation", ".")),
                System.in,
                Terminal.ofThisProcess());
    }

    public StackSettings settings() {
        return StackSettings.fromEnvironment(environment, installation);
    }

    public LocalStack stack() {
        return new LocalStack(settings());
    }

    /** Where {@code ASSAY_URL} points, if not to the local stack. */
    public Optional<URI> remote() {
        return variable("ASSAY_URL").map(Shell::url);
    }

    public ApiClient api() {
        Optional<URI> remote = remote();
        Optional<StackAccess> local = stack().access();
        if (remote.isEmpty()) {
            StackAccess access = local.orElseThrow(this::noStack);
            return client(access::url, variable("ASSAY_TOKEN").orElse(access.token()), access.ca());
        }
        // The local token goes to the local stack alone, never to whatever ASSAY_URL names.
        Optional<StackAccess> same = local.filter(access -> isSameServer(access.url(Service.QUERY), remote.get()));
        String token = variable("ASSAY_TOKEN")
                .or(() -> same.map(StackAccess::token))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNAUTHENTICATED, "ASSAY_URL is set, so ASSAY_TOKEN must hold that stack's token."));
        return client(service -> remote.get(), token, settings().ca().or(() -> same.flatMap(StackAccess::ca)));
    }

    /** As the local stack's admin, whatever the variables name. */
    public ApiClient api(StackAccess local) {
        return client(local::url, local.token(), local.ca());
    }

    /** Whoever followed the README has a home in the installation's folder, and may since have left that folder. */
    private AssayException noStack() {
        Path usual = installation.toAbsolutePath().normalize().resolve(StackSettings.DEFAULT_HOME);
        boolean another = Files.isDirectory(usual) && !usual.equals(settings().home());
        return new AssayException(
                ErrorCode.UNREACHABLE,
                "No stack was ever started in " + settings().home()
                        + ". Run `assay up`, or point ASSAY_HOME or ASSAY_URL at another"
                        + (another ? ", such as " + usual : "") + ".");
    }

    private ApiClient client(Function<Service, URI> urls, String token, Optional<Path> ca) {
        if (!token.matches("\\p{Graph}+")) {
            throw new AssayException(
                    ErrorCode.UNAUTHENTICATED, "ASSAY_TOKEN has characters that no token has. Copy it again.");
        }
        ApiClient client = new ApiClient(urls, token, Duration.ZERO, Map::of).whenBusy(new WaitWhileBusy(terminal));
        return ca.map(client::trusting).orElse(client);
    }

    private static boolean isSameServer(URI local, URI given) {
        return local.getPort() == given.getPort()
                && (local.getHost().equals(given.getHost()) || "localhost".equals(given.getHost()));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static URI url(String text) {
        try {
            URI url = URI.create(text);
            if (url.getHost() != null && text.matches("https?://.*")) {
                return url;
            }
        } catch (IllegalArgumentException e) {
            // The same advice as for any other text that is no URL.
        }
        throw new AssayException(
                ErrorCode.SETTING_INVALID, "ASSAY_URL is \"" + text + "\", but it must be like http://127.0.0.1:7400.");
    }
}
