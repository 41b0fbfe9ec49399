package dev.assay.stack;

import dev.assay.core.Service;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a client needs to call a home's services.
 *
 * @param ca the authority of their certificate, if they have TLS
 */
public record StackAccess(PortBlock ports, String token, Optional<Path> ca) {

    public URI url(Service service) {
        return ports.url(service, ca.isPresent());
    }

    @Override
    public String toString() {
        return "StackAccess[" + url(Service.QUERY) + "]";
    }
}
