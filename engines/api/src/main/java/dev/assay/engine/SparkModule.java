package dev.assay.engine;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** The optional Spark engine: a folder of jars with a class loader of its own, so that its libraries stay its own. */
final class SparkModule extends URLClassLoader {
    private static final String JARS = "ASSAY_SPARK_JARS";
    private static final String ADDRESS = "ASSAY_SPARK_URL";
    /** Their types pass between the module and the service. */
    private static final List<String> SHARED =
            List.of("java.", "javax.", "dev.assay.", "com.fasterxml.jackson.", "org.slf4j.");

    private SparkModule(URL[] jars) {
        super("spark", jars, SparkModule.class.getClassLoader());
    }

    static Cluster load(Map<String, String> variables, EngineSettings settings) {
        String folder = variables.getOrDefault(JARS, "");
        List<Path> jars = folder.isBlank()
                ? List.of()
                : Folders.children(Path.of(folder)).stream()
                        .filter(file -> file.toString().endsWith(".jar"))
                        .toList();
        Cluster.Provider provider = ServiceLoader.load(
                        Cluster.Provider.class,
                        new SparkModule(jars.stream().map(SparkModule::url).toArray(URL[]::new)))
                .findFirst()
                .orElseThrow(() -> invalid("The Spark engine is an optional module, and "
                        + (folder.isBlank() ? JARS + " is not set" : folder + " does not hold it")
                        + ". Build it with `mvn -pl engines/spark -am package -DskipTests`, set " + JARS
                        + " to engines/spark/target/spark, and restart. Or use the engine duckdb."));
        String address = variables.getOrDefault(ADDRESS, "").strip();
        if (!address.startsWith("sc://")) {
            throw invalid("The Spark engine needs the address of a Spark Connect server. Set " + ADDRESS
                    + " to one such as sc://localhost:15002, and restart. Or use the engine duckdb.");
        }
        if (!Buffer.class.getModule().isOpen("java.nio", provider.getClass().getModule())) {
            throw invalid(
                    "Spark's client needs Java's option --add-opens=java.base/java.nio=ALL-UNNAMED. Add it to JDK_JAVA_OPTIONS, and restart.");
        }
        return provider.at(address, settings);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        // Spark would install this bridge in place of the service's log, where each line would then loop for ever.
        if (name.startsWith("org.slf4j.bridge.")) {
            throw new ClassNotFoundException(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            boolean own = SHARED.stream().noneMatch(name::startsWith)
                    && findResource(name.replace('.', '/') + ".class") != null;
            return own ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AssayException invalid(String message) {
        return new AssayException(ErrorCode.SETTING_INVALID, message);
    }
}
