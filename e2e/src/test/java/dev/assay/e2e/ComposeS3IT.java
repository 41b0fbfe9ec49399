package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.stack.CondaEnvironment;
import dev.assay.stack.PortBlock;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the container {@code s3} of docker-compose.yml as a plain process, on loopback. */
class ComposeS3IT {
    /** HTTP/2's preface and an empty frame of settings, with which every call of gRPC begins. */
    private static final String GREETING = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0";

    private final int s3Port = PortBlock.findFree().first();

    @TempDir
    Path folder;

    @Test
    void itsFilesAreSyncedAndItsPortForIdentitiesAnswersNobody() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        Process server = start(ComposeFile.read(folder, "s3"), data);
        try {
            // S3 itself answers only once its other port is served.
            await().atMost(Duration.ofMinutes(2))
                    .failFast(() -> !server.isAlive())
                    .ignoreExceptions()
                    .until(() -> firstByte(s3Port, "GET /healthz HTTP/1.0\r\n\r\n") == 'H');

            assertThat(firstByte(s3Port + 3, GREETING))
                    .as("the master's gRPC, which is open")
                    .isZero();
            assertThat(firstByte(s3Port + 1, GREETING))
                    .as("S3's, which hangs up")
                    .isNegative();

            if (List.of("ext4", "xfs").contains(Files.getFileStore(data).type())) {
                Result listed = Result.of(List.of("lsattr", "-R", data.toString()), Map.of(), folder);
                assertThat(listed.out().lines().filter(line -> line.contains(" " + data)))
                        .isNotEmpty()
                        .allMatch(line -> line.matches("\\S*S.*"));
            }
        } finally {
            server.destroyForcibly().onExit().join();
        }
    }

    private Process start(ComposeFile compose, Path data) throws IOException {
        Path identities = Files.writeString(
                folder.resolve("identities.json"),
                compose.model().at("/configs/s3-identities/content").asText());
        JsonNode container = compose.service("s3");
        List<String> words = new ArrayList<>(Stream.of("entrypoint", "command")
                .flatMap(part -> ComposeFile.texts(container.path(part)).stream())
                .map(word -> word.replace("$$", "$")
                        .replace("0.0.0.0", "127.0.0.1")
                        .replace("/data", data.toString())
                        .replace("/s3-identities", identities.toString()))
                .toList());
        int port = s3Port;
        for (String part : List.of("s3", "master", "volume", "filer")) {
            words.add("-" + part + ".port=" + port++);
            words.add("-" + part + ".port.grpc=" + port++);
        }
        Path weed = CondaEnvironment.install(
                        Stack.ROOT.resolve("libs/storage/seaweedfs.yml"), Stack.PROGRAMS, System.getenv(), line -> {})
                .orElseThrow()
                .program("weed");
        ProcessBuilder command = new ProcessBuilder(words)
                .directory(data.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Stack.ROOT.resolve("e2e/target/compose-s3.log").toFile());
        command.environment().clear();
        command.environment().putAll(compose.environment("s3"));
        command.environment().put("PATH", weed.getParent() + File.pathSeparator + System.getenv("PATH"));
        return command.start();
    }

    private static int firstByte(int port, String request) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            return socket.getInputStream().read();
        }
    }
}
