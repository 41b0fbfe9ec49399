package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.storage.Seaweed;
import dev.assay.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code assay up} gives each service of the S3 keys in its environment. */
@Tag("s3")
@OnSharedStack
class CredentialsIT {
    @TempDir
    Path folder;

    private static Map<String, String> variablesOf(Service service) {
        return stack.local().variables(service);
    }

    @Test
    void silversCredentialsReadBronzeAndGoldsCannot() {
        String file = lake.under("bronze/orders/data").get(0);
        try (Storage silver = Seaweed.open(variablesOf(Service.SILVER), folder);
                Storage gold = Seaweed.open(variablesOf(Service.GOLD), folder)) {
            assertThat(silver.readable(file, folder)).isNotEmptyFile();
            assertThatThrownBy(() -> gold.readable(file, folder)).hasMessageContaining("-bronze (AccessDenied)");
            assertThatThrownBy(() -> gold.list(gold.root(Zone.BRONZE))).hasMessageContaining("AccessDenied");
        }
    }

    @Test
    void noServiceSeesAnothersSecret() {
        for (Service service : Service.values()) {
            for (Service other : Service.values()) {
                assertThat(variablesOf(service)
                                .containsValue(Seaweed.shared().as(other).get("ASSAY_S3_SECRET_KEY")))
                        .as("%s has the secret of %s", service, other)
                        .isEqualTo(service == other && !Zone.readBy(service).isEmpty());
            }
        }
    }
}
