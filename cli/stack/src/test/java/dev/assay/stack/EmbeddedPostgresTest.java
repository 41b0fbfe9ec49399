package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedPostgresTest {
    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-x86_64",
        "Linux, aarch64, linux-arm_64",
        "Mac OS X, aarch64, darwin-arm_64",
        "Mac OS X, x86_64, darwin-arm_64"
    })
    void eachSystemFindsItsArchiveWhereverThisWasBuilt(String system, String processor, String archive) {
        assertThat(EmbeddedPostgres.archiveFor(system, processor).orElseThrow().toString())
                .endsWith("/postgres-" + archive + ".txz");
    }

    @Test
    void anotherGetsNoneThatItCouldNotRun() {
        assertThat(EmbeddedPostgres.archiveFor("Linux", "ppc64le")).isEmpty();
        assertThat(EmbeddedPostgres.archiveFor("FreeBSD", "amd64")).isEmpty();
    }
}
