package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** A script on a Spark from conda-forge, which has started before any clock does. */
record SparkPeer(Process spark, Script script, Path folder, Path log) implements Contender {
    static SparkPeer started(Launcher assay, Script script) throws IOException {
        Path root = assay.installation();
        Path python = assay.python("engines/spark/spark.yml");
        Path folder = Folders.create(assay.work().resolve("spark"));
        Path log = root.resolve("bench/target/spark.log");
        ProcessBuilder command = new ProcessBuilder(
                        python.toString(),
                        root.resolve("bench/peer.py").toString(),
                        root.resolve("engines/spark/target/server/iceberg-spark-runtime.jar")
                                .toString(),
                        folder.toString())
                .directory(folder.toFile())
                .redirectError(log.toFile());
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "PYSPARK_PYTHON",
                        python.toString()));
        SparkPeer peer = new SparkPeer(command.start(), script, folder, log);
        peer.ask("SELECT count(*) FROM range(10)");
        return peer;
    }

    @Override
    public void load(Path file) {
        String path = file.toString().replace("\\", "\\\\").replace("'", "\\'");
        script.statements().forEach(statement -> ask(statement.replace("${file}", path)));
    }

    @Override
    public Answer answer() {
        return Answer.parse(ask(Answer.query("lake.db.silver", "lake.db.quarantine", "lake.db.gold")));
    }

    @Override
    public void close() {
        input().close();
        spark.onExit().join();
        Folders.deleteTree(folder);
    }

    private String ask(String statement) {
        input().append(statement).append('\n').flush();
        try {
            String answer = spark.inputReader(StandardCharsets.UTF_8).readLine();
            if (answer == null) {
                throw new IllegalStateException("Spark failed; see " + log);
            }
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PrintWriter input() {
        return new PrintWriter(spark.outputWriter(StandardCharsets.UTF_8));
    }
}
