package dev.assay.e2e;

import dev.assay.engine.spark.SparkServer;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts one stack for all the tests, with {@code ./assay demo}, and stops it after the last. */
final class SharedStack implements BeforeAllCallback {
    static Stack stack;
    static LakeFiles lake;
    static Inbox inbox;
    static Issuer issuer;
    static LineageEndpoint lineage;
    static Result demo;

    @Override
    public void beforeAll(ExtensionContext context) {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        if (stack == null) {
            inbox = new Inbox();
            store.put(Inbox.class, inbox);
            lineage = new LineageEndpoint();
            store.put(LineageEndpoint.class, lineage);
            Map<String, String> settings = new HashMap<>(inbox.settings());
            settings.putAll(lineage.settings());
            issuer = new Issuer();
            store.put(Issuer.class, issuer);
            settings.putAll(Map.of(
                    "ASSAY_OIDC_URL",
                    issuer.url(),
                    "ASSAY_EXPIRE_ROWS",
                    "true",
                    "ASSAY_KEEP_VERSIONS_QUARANTINE",
                    "PT0S"));
            // Nothing may follow the host's zone or language.
            settings.putAll(Map.of("TZ", "Asia/Tokyo", "LC_ALL", "C"));
            settings.putAll(Map.of(
                    "ASSAY_DROP_ROOTS",
                    Stack.ROOT.resolve("e2e/target").toString(),
                    "SOURCE_PASSWORD",
                    Sourced.PASSWORD));
            settings.put("ASSAY_SPARK_URL", SparkServer.ADDRESS);
            settings.putAll(LakeFiles.settings());
            stack = new Stack("shared", settings);
            lake = LakeFiles.of(stack);
            store.put(LakeFiles.class, lake);
            store.put(Stack.class, stack);
            demo = stack.launch("demo");
        }
        demo.exits(0);
        // The test before may have stopped a part of it, and failed before starting that again.
        stack.assay("up").exits(0);
    }
}
