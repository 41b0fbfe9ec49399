package dev.assay.kit.config;

/** Goes by spelling alone, since what another name resolves to can change. */
public final class Loopback {
    private Loopback() {}

    /** @param host with or without a port */
    public static boolean is(String host) {
        return host.matches("(?i)::1|(localhost|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?");
    }
}
