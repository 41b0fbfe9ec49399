package dev.assay.core;

import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Why TLS to a server failed, where trying again would not help. The more exact causes come first. */
public enum TlsFault {
    EXPIRED("its certificate has expired. Renew it, and restart the server"),
    NOT_YET_VALID("its certificate is not valid yet. Check the clocks of both machines"),
    WRONG_NAME("its certificate is for another host name. Use a name that it has, or give it one for this name"),
    WRONG_KEY("its private key is not that of its certificate. Give the server the two that belong together"),
    UNKNOWN_ISSUER(
            "its certificate is from an unknown issuer. Put that authority's certificate in the file that %s names"),
    UNFIT(
            "its certificate is not fit for a server. Issue one for serverAuth, with a key and a signature that Java accepts"),
    NO_TLS("it does not speak TLS at that port. Check the address, or switch its TLS on");

    private final String advice;

    TlsFault(String advice) {
        this.advice = advice;
    }

    /** Finds it in whatever a library has wrapped it in. Empty for a lost connection, even during the handshake. */
    public static Optional<TlsFault> behind(Throwable failure) {
        return Causes.of(failure)
                .flatMap(cause -> Stream.of(values()).filter(fault -> fault.shownBy(cause)))
                .min(Comparator.naturalOrder());
    }

    /** The cause and the way out, with no full stop. It quotes nothing that the server sent. */
    public String advice() {
        return advice(Certificates.CA);
    }

    /** @param caSetting the one that says whom to trust for this server */
    public String advice(String caSetting) {
        return advice.replace("%s", caSetting);
    }

    /** Some have no type of their own, in the JDK or in PostgreSQL's driver. */
    private boolean shownBy(Throwable cause) {
        String said = String.valueOf(cause.getMessage());
        return switch (this) {
            case EXPIRED -> cause instanceof CertificateExpiredException;
            case NOT_YET_VALID -> cause instanceof CertificateNotYetValidException;
            case WRONG_NAME ->
                (cause instanceof CertificateException && said.matches("No (subject alternative|name matching).*"))
                        || said.contains("PgjdbcHostnameVerifier");
            case WRONG_KEY -> cause instanceof SSLException && said.contains("Invalid CertificateVerify signature");
            case UNKNOWN_ISSUER ->
                cause instanceof CertPathBuilderException
                        || (cause instanceof CertPathValidatorException invalid
                                && invalid.getReason() != CertPathValidatorException.BasicReason.ALGORITHM_CONSTRAINED);
            case UNFIT -> cause instanceof CertificateException;
            case NO_TLS ->
                cause instanceof SSLException
                        && said.matches("(?s).*(nrecognized SSL message|not an SSL/TLS record).*");
        };
    }
}
