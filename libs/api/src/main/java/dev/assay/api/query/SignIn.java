package dev.assay.api.query;

import java.time.Instant;

/** @param path of the console's page that signs a browser in, once, with the token that asked for it */
public record SignIn(String path, Instant expiresAt) {}
