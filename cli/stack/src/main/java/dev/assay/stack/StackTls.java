package dev.assay.stack;

import static dev.assay.core.Certificates.CA;
import static dev.assay.core.Certificates.CERTIFICATE;
import static dev.assay.core.Certificates.KEY;

import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.core.TlsFault;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The absolute paths of the PEM files with which a stack's services and its PostgreSQL serve TLS. */
record StackTls(String certificate, String key, String ca) {
    private static final String OFF = "none";

    /** The type of an IP address among a certificate's names. */
    private static final int ADDRESS = 7;

    /** Null for a stack without TLS. */
    static @Nullable StackTls updated(StackSettings settings, @Nullable StackTls remembered) {
        if (settings.value(CERTIFICATE).equals(Optional.of(OFF))) {
            return null;
        }
        // The authority alone is for the servers that the stack calls.
        if (remembered == null
                && settings.value(CERTIFICATE).isEmpty()
                && settings.value(KEY).isEmpty()) {
            return null;
        }
        Map<String, String> before = remembered == null ? Map.of() : remembered.variables();
        return new StackTls(
                file(settings, CERTIFICATE, before), file(settings, KEY, before), file(settings, CA, before));
    }

    Map<String, String> variables() {
        return Map.of(CERTIFICATE, certificate, KEY, key, CA, ca);
    }

    /** Refuses files that every client would refuse, before anything is started with them. */
    void check() throws IOException {
        List<X509Certificate> chain = Certificates.read(CERTIFICATE, Path.of(certificate));
        Certificates.readKey(KEY, Path.of(key));
        try {
            Certificates.verify(chain, Certificates.read(CA, Path.of(ca)));
            Collection<List<?>> names = chain.get(0).getSubjectAlternativeNames();
            if (names == null || !names.contains(List.of(ADDRESS, PortBlock.HOST))) {
                throw refused("its certificate is for another host name. Issue one with the subjectAltName IP:"
                        + PortBlock.HOST);
            }
        } catch (GeneralSecurityException e) {
            throw refused(TlsFault.behind(e).orElse(TlsFault.UNFIT).advice());
        }
    }

    private AssayException refused(String advice) {
        return new AssayException(
                ErrorCode.SETTING_INVALID,
                "The stack cannot serve TLS with %s (%s): %s.".formatted(certificate, CERTIFICATE, advice));
    }

    private static String file(StackSettings settings, String name, Map<String, String> remembered) {
        return settings.file(name)
                .or(() -> Optional.ofNullable(remembered.get(name)))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "The local stack's TLS needs %s, %s and %s. Set %s too."
                                .formatted(CERTIFICATE, KEY, CA, name)));
    }
}
