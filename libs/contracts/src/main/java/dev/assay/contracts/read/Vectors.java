package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Constraints.Bound;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads ODCS 3.2's {@code vector}: an array of a fixed number of numbers, none of them NULL. */
final class Vectors {
    private static final List<String> ELEMENT_TYPES =
            List.of("float32", "float64", "float16", "bfloat16", "int8", "uint8", "binary");
    private static final List<String> METRICS = List.of("cosine", "dotProduct", "euclidean", "hamming", "manhattan");

    private Vectors() {}

    static boolean isOne(Section property) {
        return property.trimmed("logicalType").orElse("").equalsIgnoreCase("vector");
    }

    /** With no logical type, a physical one such as vector(3) decides. */
    static Section spellOut(Section property) {
        PhysicalType physical = PhysicalType.parse(property.text("physicalType").orElse(""));
        return physical.name().equals("vector")
                        && !physical.sizes().isEmpty()
                        && !property.has("logicalType")
                        && !property.has("items")
                ? property.with("logicalType", new Node.Scalar("vector", false, property.line("physicalType")))
                : property;
    }

    static ColumnType type(Section options) {
        return new ColumnType.ListOf(
                switch (elementType(options)) {
                    case "int8" -> whole("-128", "127");
                    case "uint8" -> whole("0", "255");
                    case "binary" -> whole("0", "1");
                    default -> Column.of("item", Scalar.DOUBLE, true);
                });
    }

    /** What describes the vectors is kept among the unchecked rules: with another model, the numbers mean something else. */
    static Constraints constraints(Section options, PhysicalType physical, String path, Enforcement enforcement) {
        Optional<Integer> dimensions = options.whole("dimensions", 1)
                .or(() -> physical.sizes().stream().filter(size -> size > 0).findFirst());
        if (dimensions.isEmpty() && !options.has("dimensions")) {
            options.error("dimensions", "A vector needs its length, as in `logicalTypeOptions: {dimensions: 768}`.");
        }
        List<Argument> described = new ArrayList<>();
        described.add(option(Constraints.ELEMENT_TYPE, elementType(options)));
        options.word("distanceMetric", METRICS).ifPresent(metric -> described.add(option("distanceMetric", metric)));
        for (String key : List.of("embeddingModel", "embeddingModelVersion")) {
            options.trimmed(key).ifPresent(text -> described.add(option(key, text)));
        }
        if (options.isOn("normalized")) {
            described.add(option("normalized", "true"));
            enforcement.declared(Enforcement.Gap.VALUE_RULE, options.line("normalized"), "normalized on " + path);
        }
        Integer length = dimensions.orElse(null);
        return new Constraints(List.of(), null, null, null, length, length, null, null, false, List.copyOf(described));
    }

    private static String elementType(Section options) {
        return options.word(Constraints.ELEMENT_TYPE, ELEMENT_TYPES).orElse("float32");
    }

    private static Argument option(String name, String value) {
        return new Argument(name, List.of(value), false, false);
    }

    private static Column whole(String least, String greatest) {
        Bound minimum = new Bound(least, false);
        Bound maximum = new Bound(greatest, false);
        return Column.of("item", Scalar.INTEGER, true)
                .with(new Constraints(List.of(), null, minimum, maximum, null, null, null, null, false, List.of()));
    }
}
