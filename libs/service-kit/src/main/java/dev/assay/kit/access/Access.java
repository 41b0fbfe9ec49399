package dev.assay.kit.access;

import dev.assay.api.access.Caller;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import jakarta.inject.Singleton;

/** The request that this thread serves, for routes whose answer depends on who asks. */
@Singleton
public class Access {
    static final String CALLER = "assay.caller";
    static final String NOTE = "assay.audit-note";

    private final CurrentVertxRequest current;

    Access(CurrentVertxRequest current) {
        this.current = current;
    }

    public Caller caller() {
        return current.getCurrent().get(CALLER);
    }

    /** For the audit log, where neither the route nor its reply says enough. */
    public void note(String detail) {
        String earlier = current.getCurrent().get(NOTE);
        current.getCurrent()
                .put(
                        NOTE,
                        earlier == null || detail.contains(earlier)
                                ? detail
                                : earlier.contains(detail) ? earlier : earlier + "; " + detail);
    }
}
