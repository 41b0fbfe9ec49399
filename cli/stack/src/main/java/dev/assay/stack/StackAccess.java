package dev.assay.stack;

import dev.assay.core.Service;
import java.net.URI;

/** What a client needs to call a home's services. */
public record StackAccess(PortBlock ports, String token) {

    public URI url(Service service) {
        return ports.url(service);
    }

    @Override
    public String toString() {
        return "StackAccess[" + url(Service.QUERY) + "]";
    }
}
