package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import dev.assay.stored.StoredFormat;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Finds every stored format in the product, so that none can be added without a sample and a line in the docs. */
class StoredFormatsTest {
    private static final Path SAMPLES = Stack.ROOT.resolve("e2e/compatibility/formats");
    private static final List<StoredFormat<?>> FORMATS = new ArrayList<>();

    @BeforeAll
    static void findFormats() throws IOException, ReflectiveOperationException {
        List<URL> folders = new ArrayList<>();
        for (Path folder : Compiled.FOLDERS) {
            folders.add(folder.toUri().toURL());
        }
        ClassLoader services =
                new URLClassLoader(folders.toArray(URL[]::new), StoredFormatsTest.class.getClassLoader());
        for (JavaField constant : Compiled.CLASSES.stream()
                .flatMap(type -> type.getFields().stream())
                .toList()) {
            if (constant.getRawType().isEquivalentTo(StoredFormat.class)
                    && constant.getModifiers().contains(JavaModifier.STATIC)) {
                Field field = services.loadClass(constant.getOwner().getName()).getDeclaredField(constant.getName());
                field.setAccessible(true);
                FORMATS.add((StoredFormat<?>) field.get(null));
            }
        }
    }

    @Test
    void eachHasSamplesAndIsInTheDocs() throws IOException {
        assertThat(Folders.children(SAMPLES))
                .containsExactlyInAnyOrderElementsOf(
                        FORMATS.stream().map(StoredFormatsTest::samplesOf).toList());
        assertThat(Files.readString(Stack.ROOT.resolve("docs/internals/stored-formats.md")))
                .contains(FORMATS.stream()
                        .map(format -> "| `" + format.name() + "` | " + format.version() + " |")
                        .toList());
    }

    @TestFactory
    Stream<DynamicTest> everySampleIsReadWholeAndTheNewestIsWrittenAsItIs() {
        return FORMATS.stream()
                .map(format -> DynamicTest.dynamicTest(format.name(), () -> {
                    List<String> samples = Files.readAllLines(samplesOf(format));
                    for (String sample : samples) {
                        assertKept(
                                Json.read(sample, JsonNode.class),
                                Json.read(rewritten(format, sample), JsonNode.class));
                    }
                    String newest = samples.get(samples.size() - 1);
                    assertThat(rewritten(format, newest)).isEqualTo(newest);
                }));
    }

    private static void assertKept(JsonNode saved, JsonNode now) {
        if (saved.isObject()) {
            saved.forEachEntry((key, value) -> assertKept(value, now.path(key)));
        } else if (saved.isArray()) {
            assertThat(now).hasSameSizeAs(saved);
            IntStream.range(0, saved.size()).forEach(i -> assertKept(saved.get(i), now.get(i)));
        } else {
            assertThat(now).isEqualTo(saved);
        }
    }

    private static Path samplesOf(StoredFormat<?> format) {
        return SAMPLES.resolve(format.name() + ".jsonl");
    }

    private static <T> String rewritten(StoredFormat<T> format, String json) {
        return format.write(format.read(json));
    }
}
