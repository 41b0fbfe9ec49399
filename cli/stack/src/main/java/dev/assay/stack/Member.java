package dev.assay.stack;

import java.io.IOException;
import java.util.Optional;

/** One server or service of the stack. */
sealed interface Member permits PostgresServer, TemporalServer, JaegerServer, ServiceProcess {

    String name();

    /** Holds no secret. */
    String url();

    /** The setting that points at it, if someone else runs it. */
    Optional<String> externalSetting();

    /** Empty if there is no program for it and the stack can do without. */
    Optional<Launch> plan(Programs programs) throws IOException;

    /** Empty if it is ready for work, else the reason why not. */
    Optional<String> trouble() throws IOException;

    default void askToStop(ProcessHandle process) {
        process.destroy();
    }
}
