package dev.assay.stack;

import java.io.IOException;
import java.util.List;

/** How a member would be started. Nothing has been done yet, so the ports can be checked first. */
record Launch(Origin origin, List<Integer> ports, Preparation preparation) {

    interface Preparation {
        /** Makes what the program needs on disk, and returns the command that runs it. */
        Command prepare() throws IOException;
    }
}
