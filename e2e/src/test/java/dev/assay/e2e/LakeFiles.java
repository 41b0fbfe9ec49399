package dev.assay.e2e;

import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.core.Labelled;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Seaweed;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files of the shared stack's lake, which {@code -Dassay.stack=s3} puts on SeaweedFS. */
record LakeFiles(Stack stack, Storage storage) implements AutoCloseable {
    static final boolean ON_S3 = switch (System.getProperty("assay.stack", "folder")) {
        case "folder" -> false;
        case "s3" -> true;
        default -> throw new IllegalArgumentException("assay.stack must be folder or s3");
    };

    static LakeFiles of(Stack stack) {
        return new LakeFiles(
                stack,
                ON_S3
                        ? Seaweed.open(Seaweed.shared().asAdmin(), stack.folder.resolve("fetched"))
                        : new FolderStorage(stack.home.resolve("lake")));
    }

    static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        if (ON_S3) {
            settings.putAll(Seaweed.shared().stackSettings());
        }
        settings.put("ASSAY_REPLICAS", ON_S3 ? "silver-service=2,ingest-service=2" : "silver-service=1");
        return settings;
    }

    /** What a script with PyIceberg needs in order to read the files. */
    static Map<String, String> forPyIceberg() {
        if (!ON_S3) {
            return Map.of();
        }
        Map<String, String> reader = Seaweed.shared().as(Service.QUERY);
        return Map.of(
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "FILE_IO_PROPERTIES",
                Json.write(Map.of(
                        "s3.endpoint", reader.get("ASSAY_S3_ENDPOINT"),
                        "s3.region", "us-east-1",
                        "s3.access-key-id", reader.get("ASSAY_S3_ACCESS_KEY"),
                        "s3.secret-access-key", reader.get("ASSAY_S3_SECRET_KEY"))));
    }

    static Map<String, String> forPyIceberg(String name, String value) {
        Map<String, String> variables = new HashMap<>(forPyIceberg());
        variables.put(name, value);
        return variables;
    }

    /** @param path a zone and what is below it, as in {@code landing/shop} */
    String locate(String path) {
        String zone = path.split("/", 2)[0];
        return storage.root(Labelled.find(Zone.class, zone).orElseThrow()) + path.substring(zone.length());
    }

    List<String> under(String path) {
        return storage.list(locate(path)).stream().map(StoredFile::location).toList();
    }

    Path read(String location) {
        return storage.readable(location, stack.folder.resolve("fetched"));
    }

    /** Those that are stored, and those that ingest-service is still receiving on its own disk. */
    List<String> uploads() {
        Stream<String> underWay = Folders.children(stack.home.resolve("tmp/ingest-service")).stream()
                .filter(folder -> folder.getFileName().toString().startsWith("lake-cache-"))
                .flatMap(folder -> Folders.children(folder).stream())
                .map(Path::toString)
                .filter(file -> !file.endsWith(".parquet"));
        return Stream.concat(under("landing/.uploads").stream(), underWay).toList();
    }

    @Override
    public void close() {
        storage.close();
    }
}
