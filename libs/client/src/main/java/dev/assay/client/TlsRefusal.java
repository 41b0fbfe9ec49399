package dev.assay.client;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TlsFault;
import java.net.URI;

/** This client did not trust the server, and so has sent it nothing. */
public final class TlsRefusal extends AssayException {
    TlsRefusal(URI server, TlsFault fault, Throwable cause) {
        super(ErrorCode.TLS_REFUSED, server + " is refused: " + fault.advice() + ".", cause);
    }
}
