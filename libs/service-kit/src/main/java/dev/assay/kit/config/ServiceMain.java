package dev.assay.kit.config;

import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.Settings;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;

/** Starts every service. A misspelt or unsafe setting stops it before it opens a port or a connection. */
@QuarkusMain
public final class ServiceMain {
    private ServiceMain() {}

    public static void main(String[] arguments) {
        // Reading a certificate may start Java's logging, before Quarkus has chosen its own.
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        try {
            Settings.requireSpeltRight(System.getenv().keySet());
            TlsSettings tls = new TlsSettings(System.getenv());
            tls.quarkusProperties().forEach(System::setProperty);
            tls.ca().ifPresent(Certificates::trustInThisProcess);
        } catch (AssayException e) {
            System.err.println(e.getMessage());
            System.exit(e.code().fault().exitStatus());
        }
        Quarkus.run(arguments);
    }
}
