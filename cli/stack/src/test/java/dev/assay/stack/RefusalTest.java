package dev.assay.stack;

import static dev.assay.stack.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is refused before any process starts. */
class RefusalTest {
    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path folder) throws IOException {
        home = new TestHome(folder);
    }

    @Test
    void lookingAtAHomeThatWasNeverStartedDoesNotMakeIt() {
        assertThat(home.stack().access()).isEmpty();
        assertThat(home.stack().down()).isEmpty();
        assertThat(home.stack().status().services()).hasSize(9).noneMatch(ProcessStatus::healthy);
        assertThat(home.stack().status().healthy()).isFalse();
        assertThat(home.root).doesNotExist();
    }

    @Test
    void aNewerHomeIsLeftUntouched() throws IOException {
        Path format = Files.writeString(Files.createDirectory(home.root).resolve("format"), "2\n");

        LocalStack stack = home.stack();
        for (ThrowingCallable call : List.<ThrowingCallable>of(home::up, stack::down, stack::status, stack::access)) {
            assertRefused(ErrorCode.SETTING_INVALID, call).hasMessageContaining("has format 2");
        }
        assertThat(Disk.tree(home.root)).containsExactly(format, home.root);
    }

    @Test
    void aFolderOfOtherFilesDoesNotBecomeAHome() throws IOException {
        Path own = Files.writeString(Files.createDirectory(home.root).resolve("orders.csv"), "id\n");

        assertRefused(ErrorCode.SETTING_INVALID, home::up).hasMessageContainingAll("orders.csv", "ASSAY_HOME");
        assertThat(Disk.tree(home.root)).containsExactly(own, home.root);
    }

    @Test
    void aPortInUseIsNamedWithWhoWantedIt() throws IOException {
        try (ServerSocket taken =
                new ServerSocket(home.ports.port(ServerPort.TEMPORAL), 1, InetAddress.getLoopbackAddress())) {
            assertRefused(ErrorCode.PORT_IN_USE, home::up)
                    .hasMessageContainingAll("Port " + taken.getLocalPort(), "temporal", "ASSAY_PORT");
        }
        assertThat(home.root.resolve("run")).isEmptyDirectory();
        assertThat(home.stack().access()).isEmpty();
    }

    @Test
    void aMissingJarSaysHowToBuildIt() throws IOException {
        Files.delete(home.jar(Service.WORKFLOWS));

        assertRefused(ErrorCode.STACK_FAILED, home::up).hasMessageContainingAll("workflows is not built", "mvn");
        assertThat(home.root.resolve("run")).isEmptyDirectory();
    }

    @Test
    void dataOfAnotherMajorVersionIsNotOpened() throws IOException {
        new Home(home.root)
                .changing(
                        line -> {},
                        () -> Files.writeString(
                                Files.createDirectories(home.root.resolve("postgres/data"))
                                        .resolve("PG_VERSION"),
                                "19\n"));

        assertRefused(ErrorCode.STACK_FAILED, home::up).hasMessageContaining("needs PostgreSQL 19");
        assertThat(home.root.resolve("run")).isEmptyDirectory();
    }
}
