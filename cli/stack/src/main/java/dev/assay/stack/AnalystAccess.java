package dev.assay.stack;

import java.nio.file.Path;

/** How a BI tool reaches the serving copies. It names the password's file, and never holds the password. */
public record AnalystAccess(String jdbcUrl, String user, Path passwordFile) {
    static final String ROLE = "assay_analyst";
}
